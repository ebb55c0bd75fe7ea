#include "viewer/edit/timeline.h"

#include <algorithm>
#include <cmath>

namespace raykiln::viewer {

void Timeline::open() {
  is_playing_ = workspace_.description().get({SectionKind::animation}).get("play", false);
  since_advancing_.restart();
}

void Timeline::toggle() {
  if (is_playing_) return go_to(workspace_.scene().time);
  is_playing_ = true;
  since_advancing_.restart();
}

void Timeline::go_to(double time) {
  is_playing_ = false;
  // Whole milliseconds read well in a scene file.
  workspace_.show_time(std::round(1000 * time) / 1000);
}

void Timeline::step(int steps) {
  constexpr double steps_per_second = 25;
  const Scene& scene = workspace_.scene();
  go_to(std::clamp((std::round(scene.time * steps_per_second) + steps) / steps_per_second, 0.0,
                   duration(scene)));
}

void Timeline::advance(bool is_seen) {
  const double passed = since_advancing_.seconds(), end = duration(workspace_.scene());
  since_advancing_.restart();
  is_playing_ = is_playing_ && end > 0;
  // One sample an image cannot show blur, and would only jump about within the shutter's time.
  if (is_playing_ && is_seen) workspace_.show_time(std::fmod(workspace_.scene().time + passed, end), false);
}

}  // namespace raykiln::viewer
