#include "session/kernel_outputs.h"

#include <cmath>
#include <cstring>

#include "core/log.h"

namespace raykiln {
namespace {

void add_layer(const DeviceMemory& image, const Region& region, ImagePlanes& planes) {
  FloatImage whole(image.layout.picture_size);
  image.image->read_bytes(std::as_writable_bytes(std::span(whole.pixels)));
  for (int channel = 0; channel < 4; ++channel) {
    std::vector<float>& plane = planes[fmt::format("{}.{}", image.key, "RGBA"[channel])];
    plane.reserve(region.pixels());
    for (int y = 0; y < region.size.y; ++y)
      for (int x = 0; x < region.size.x; ++x)
        plane.push_back(whole.at(region.corner.x + x, region.corner.y + y)[channel]);
  }
}

void count_non_finite(const CustomRenderer& kernel, const RenderJob& job, RenderResult& result) {
  size_t nans = 0, first = 0;
  for (size_t i = result.colors.pixels.size(); i-- > 0;) {
    const vec4 pixel = result.colors.pixels[i];
    if (!any(isnan(pixel)) && !any(isinf(pixel))) continue;
    nans += any(isnan(pixel));
    ++result.non_finite_pixels;
    first = i;
  }
  result.non_finite_samples = kernel.non_finite_samples();
  const ivec2 place =
      job.range.region.corner + ivec2(first % result.colors.size.x, first / result.colors.size.x);
  if (result.non_finite_pixels > 0)
    log::warning("{} pixels are NaN (magenta) and {} are infinite (cyan); the first is {}, {}", nans,
                 result.non_finite_pixels - nans, place.x, place.y);
  if (result.non_finite_samples > 0)
    log::warning("{} samples were NaN or infinite{}", result.non_finite_samples,
                 job.scene.kernel.checks ? "" : ", and count as black; --check shows where");
  else if (job.scene.kernel.checks && result.non_finite_pixels == 0)
    log::info("--check found no write outside a buffer, and no NaN or infinity");
}

}  // namespace

void read_kernel_outputs(const CustomRenderer& kernel, const RenderJob& job, RenderResult& result) {
  for (const DeviceMemory& memory : kernel.memory()) {
    const MemoryLayout& layout = memory.layout;
    if (memory.image && memory.key != frame_key && layout.picture_size == job.scene.render.size)
      add_layer(memory, job.range.region, result.kernel_layers);
    if (const auto target = job.saves.find(memory.key); target != job.saves.end())
      result.saved.push_back({target->second,
                              {layout.scalar, layout.shape, read_memory({&memory, 1})},
                              layout.picture_size,
                              layout.channels});
  }
  for (const auto& [channel, plane] : result.kernel_layers)
    if (result.aovs.contains(channel))
      throw Error("--aov: the kernel has an image of its own that makes the channel {}", channel);
  count_non_finite(kernel, job, result);
}

}  // namespace raykiln
