#include <algorithm>
#include <cmath>

#include "jobs/studio.h"
#include "render/render_clock.h"

namespace raykiln {
namespace {

/// The whole samples that end nearest the time limit. One that has begun is finished.
int affordable_samples(const SamplingGoal& goal, const Pacer& pacer, double pixels, double elapsed) {
  if (!goal.seconds) return goal.samples;
  const double paths = double(pacer.finished_paths()) * *goal.seconds / std::max(elapsed, 1e-9);
  const double begun = std::ceil(double(pacer.queued_paths()) / pixels);
  return int(std::clamp(std::max(std::round(paths / pixels), begun), 1.0, double(goal.samples)));
}

/// The sums that would develop to these colours.
Film film_of(const FloatImage& colors, const Shot& shot, int samples) {
  Film film(shot);
  film.is_empty = false;
  std::ranges::transform(colors.pixels, film.pixels.begin(), [count = float(samples)](vec4 color) {
    return RkFilmPixel{.sum = color * count, .samples = count};
  });
  return film;
}

class KernelStudio final : public Studio {
 public:
  KernelStudio(HiredDevice device, const Assignment& first)
      : device_(device.opened.get()),
        frame_(device_->create_texture({.size = ivec3(first.shot.region.size, 1)})),
        renderer_(make_renderer(*device_, first.scene)),
        report_{device.info} {}

  Picture shoot(const Assignment& assignment, Film, const Oversight& oversight) override {
    renderer_->restart(assignment.scene, assignment.shot);
    device_->finish();
    const RenderClock clock(*device_);
    Picture picture{.is_complete = sample(assignment, oversight, clock)};
    const RenderStats stats = renderer_->stats();
    report_.seconds += clock.seconds();
    report_.bytes = device_->allocated_bytes();
    report_.render = {stats.build_seconds, device_->compile_seconds(), report_.render.paths + stats.paths,
                      report_.render.rays + stats.rays};

    renderer_->present(*frame_);
    picture.colors = FloatImage(assignment.shot.region.size);
    frame_->read({&picture.colors.pixels[0].x, 4 * picture.colors.pixels.size()});
    const int samples = renderer_->samples();
    const bool is_even =
        stats.paths % (size_t(assignment.scene.render.size.x) * assignment.scene.render.size.y) == 0;
    picture.samples = {samples, is_even ? samples : samples + 1, stats.paths};
    if (assignment.needs_film) picture.film = film_of(picture.colors, assignment.shot, samples);
    return picture;
  }

  std::vector<DeviceReport> reports() const override { return {report_}; }

 private:
  /// Returns once the device is idle: true at the goal, and false if it was stopped first.
  bool sample(const Assignment& assignment, const Oversight& oversight, const RenderClock& clock) {
    // A kernel draws the whole picture, whatever the region.
    const double pixels = double(assignment.scene.render.size.x) * assignment.scene.render.size.y;
    Pacer pacer(*device_, headless_slice_seconds);
    int limit = assignment.goal.samples;
    while (!oversight.is_stopped()) {
      const bool is_idle = pacer.poll() == 0;
      limit = affordable_samples(assignment.goal, pacer, pixels, clock.seconds());
      const bool has_more = renderer_->samples() < limit;
      if (!has_more && is_idle) break;
      if (has_more)
        pacer.advance(*renderer_, {.sample_limit = limit, .live = {float(assignment.scene.time)}}, *frame_);
      pacer.wait(has_more ? 1 : 0);
      const double done = double(pacer.finished_paths()) / pixels;
      oversight.show({done / limit, int(done)});
    }
    pacer.wait();
    report_.busy_seconds += pacer.busy_seconds();
    return renderer_->samples() >= limit;
  }

  std::unique_ptr<compute::Device> device_;
  std::unique_ptr<compute::Texture> frame_;
  std::unique_ptr<Renderer> renderer_;
  DeviceReport report_;
};

}  // namespace

std::unique_ptr<Studio> make_kernel_studio(HiredDevice device, const Assignment& first) {
  return std::make_unique<KernelStudio>(std::move(device), first);
}

}  // namespace raykiln
