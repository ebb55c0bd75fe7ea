#include "render/denoise/guides.h"

#include <algorithm>

#include "render/denoise/pixel_buffers.h"
#include "render/feature_switches.h"

namespace raykiln {

Guides::Guides(compute::Device& device, const DeviceScene& scene)
    : device_(device),
      scene_(scene),
      kernel_(scene.programs()
                  ->get({.resource = "entry/guides.cl",
                         .defines = without_layers(scene.defines()),
                         .fast_math = true})
                  ->kernel("trace_guides")) {}

void Guides::restart(const SampleRange& range) {
  range_ = range;
  rows_ = 0;
}

uint64_t Guides::rows_for(uint64_t film_paths) const {
  const ivec2 size = range_.region.size;
  return std::min<uint64_t>(film_paths / size.x, max_samples * size.y);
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
  // Motion blur updates the scene between samples.
  scene_.bind(*kernel_);
  while (rows_ < goal) {
    const int first_row = int(rows_ % size.y);
    const int rows = int(std::min<uint64_t>(goal - rows_, size.y - first_row));
    kernel_->set("first_row", first_row);
    kernel_->set("end_row", first_row + rows);
    kernel_->set("sample", range_.first_sample + samples());
    kernel_->set("is_first", int(samples() == 0));
    device_.launch(*kernel_, thread_per_pixel({size.x, rows}));
    rows_ += rows;
  }
}

}  // namespace raykiln
