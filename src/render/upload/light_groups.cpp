#include "render/upload/light_groups.h"

#include <algorithm>
#include <queue>

#include "core/box.h"

namespace raykiln {
namespace {

/// A group holds one kind alone.
int light_order(const LightCandidate& candidate) {
  const RkLight& light = candidate.light;
  return light.kind == RK_LIGHT_TRIANGLE ? 4 : (is_intersectable(light) ? 0 : 2) + (light.kind != RK_LIGHT_SUN);
}

vec3 light_centre(const RkLight& light) {
  if (light.kind == RK_LIGHT_SUN) return light.first;
  if (light.kind == RK_LIGHT_POINT) return light.place;
  return light.place + (light.first + light.second) / (light.kind == RK_LIGHT_RECT ? 2.0f : 3.0f);
}

struct LightRun {
  explicit LightRun(std::span<LightCandidate> run) : lights(run) {
    double strength = 0;
    for (const LightCandidate& candidate : lights) {
      centres.grow(light_centre(candidate.light));
      strength += candidate.strength;
    }
    // The root lets faint lamps have groups too: each still rules its own corner.
    priority = std::sqrt(strength) * length(centres.size());
    if (priority > 0 && lights[0].light.kind == RK_LIGHT_SUN) priority = HUGE_VAL;
  }
  bool operator<(const LightRun& other) const { return priority < other.priority; }

  std::span<LightCandidate> lights;
  Box centres;
  double priority;  ///< To be split.
};

}  // namespace

bool is_intersectable(const RkLight& light) {
  return light.kind == RK_LIGHT_SUN ? light.first.w > 0
                                    : light.kind != RK_LIGHT_TRIANGLE && light.place.w > 0;
}

std::vector<uint32_t> group_lights(std::span<LightCandidate> lights) {
  std::ranges::stable_sort(lights, {}, light_order);
  std::vector<uint32_t> firsts{0};
  std::priority_queue<LightRun> runs;
  for (auto begin = lights.begin(); begin != lights.end();) {
    const auto end = std::ranges::upper_bound(begin, lights.end(), light_order(*begin), {}, light_order);
    runs.emplace(std::span(begin, end));
    firsts.push_back(end - lights.begin());
    begin = end;
  }
  while (!runs.empty() && runs.top().priority > 0 && firsts.size() <= RK_MAX_LIGHT_GROUPS) {
    const LightRun run = runs.top();
    runs.pop();
    const vec3 size = run.centres.size();
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const float middle = run.centres.low[axis] + size[axis] / 2;
    const auto is_below = [&](const LightCandidate& candidate) {
      return light_centre(candidate.light)[axis] <= middle;
    };
    const size_t above =
        run.lights.end() - std::stable_partition(run.lights.begin(), run.lights.end(), is_below);
    if (above == 0) continue;
    runs.emplace(run.lights.first(run.lights.size() - above));
    runs.emplace(run.lights.last(above));
    firsts.push_back(run.lights.last(above).data() - lights.data());
  }
  std::ranges::sort(firsts);
  return firsts;
}

}  // namespace raykiln
