#include "render/denoise/guides.h"

#include <algorithm>

#include "render/denoise/pixel_buffers.h"
#include "scene/playback.h"

namespace raykiln {

Guides::Guides(compute::Device& device, DeviceScene& scene)
    : device_(device), scene_(scene), kernel_(scene_kernel(scene, "entry/guides.cl", "trace_guides")) {}

int Guides::samples_for(int film_samples) {
  constexpr int in_step = 32, most = 512;
  return film_samples <= in_step ? film_samples : std::min(in_step + (film_samples - in_step) / 4, most);
}

void Guides::restart(const SampleRange& range, std::optional<Scene> blurred) {
  blurred_ = std::move(blurred);
  range_ = range;
  rows_ = 0;
}

uint64_t Guides::rows_for(uint64_t film_paths) const {
  const ivec2 size = range_.region.size;
  const uint64_t rows = film_paths / size.x;
  const int whole = int(rows / size.y);
  return samples_for(whole + 1) == whole + 1 ? rows : uint64_t(samples_for(whole)) * size.y;
}

void Guides::follow(uint64_t film_paths, uint64_t max_pixels) {
  const ivec2 size = range_.region.size;
  const uint64_t goal = std::min(rows_for(film_paths), rows_ + max_pixels / size.x + 1);
  if (rows_ == 0) {
    grow_buffer(device_, sums_, range_.region.pixels() * sizeof(RkGuide));
    kernel_->set("guides", *sums_);
    kernel_->set("corner", range_.region.corner);
    kernel_->set("width", size.x);
  }
  std::optional<Scene> moment = blurred_;
  while (rows_ < goal) {
    const int sample = range_.first_sample + samples();
    if (moment) {
      set_time(*moment, sample_time(*blurred_, sample));
      scene_.update(*moment);
    }
    scene_.bind(*kernel_);
    const int first_row = int(rows_ % size.y);
    const int rows = int(std::min<uint64_t>(goal - rows_, size.y - first_row));
    kernel_->set("first_row", first_row);
    kernel_->set("end_row", first_row + rows);
    kernel_->set("sample", sample);
    kernel_->set("is_first", int(samples() == 0));
    device_.launch(*kernel_, thread_per_pixel({size.x, rows}));
    rows_ += rows;
  }
  if (blurred_) scene_.update(*blurred_);
}

}  // namespace raykiln
