#include "app/sampling_loop.h"

#include <algorithm>
#include <cmath>

#include "app/progress.h"
#include "render/pacer.h"

namespace raykiln {
namespace {

/// Long enough to hide each slice's thinning tail, and short enough to answer a signal at once.
constexpr double headless_slice_seconds = 0.1;

/// The whole samples that end nearest the time limit. One that has begun is finished, so that all pixels
/// have the same number.
int affordable_samples(const SamplingGoal& goal, const Pacer& pacer, double pixels, double elapsed) {
  if (!goal.seconds) return goal.samples;
  const double paths = double(pacer.finished_paths()) + pacer.paths_per_second() * (*goal.seconds - elapsed);
  const double begun = std::ceil(double(pacer.queued_paths()) / pixels);
  return int(std::clamp(std::max(std::round(paths / pixels), begun), 1.0, double(goal.samples)));
}

}  // namespace

bool sample_until(const SamplingGoal& goal, compute::Device& device, Renderer& renderer,
                  compute::Texture& frame, const DeferredStop& stop) {
  const double pixels = double(frame.shape().size.x) * frame.shape().size.y;
  const Stopwatch clock;
  Pacer pacer(device, headless_slice_seconds);
  Progress progress;
  while (!stop.is_requested()) {
    const bool is_idle = pacer.poll() == 0;
    const int limit = affordable_samples(goal, pacer, pixels, clock.seconds());
    const bool has_more = renderer.samples() < limit;
    if (!has_more && is_idle) return true;
    if (has_more) pacer.advance(renderer, {.sample_limit = limit}, frame);
    pacer.wait(has_more ? 1 : 0);

    if (pacer.finished_paths() == 0) continue;
    const double samples_done = double(pacer.finished_paths()) / pixels;
    progress.show(samples_done / limit, int(samples_done),
                  (limit - samples_done) * pixels / pacer.paths_per_second());
  }
  pacer.wait();
  return renderer.samples() >= goal.samples;
}

}  // namespace raykiln
