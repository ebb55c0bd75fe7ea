#include "session/devices/aovs.h"

#include <algorithm>
#include <bit>

#include "core/parallel.h"
#include "render/denoise/guides.h"
#include "render/denoise/pixel_buffers.h"
#include "session/film/cryptomatte.h"

namespace raykiln {
namespace {

constexpr int max_matte_samples = 64;
/// More than are kept, since the commonest need not come first.
constexpr int counted_ranks = 10;

/// Moves a band's values into its channels' planes.
void read_planes(const LayerFormat& format, const compute::Buffer& buffer, Rows band, int width,
                 ImagePlanes& planes) {
  const size_t channels = format.channels();
  std::vector<float> values(size_t(band.count()) * width * channels);
  buffer.read_bytes(std::as_writable_bytes(std::span(values)), 0);
  for (size_t channel = 0; channel < channels; ++channel) {
    const std::span plane = band.of(planes.at(format.channel_name(channel)), width);
    parallel_for(plane.size(), 1 << 16, [&](size_t i) {
      const float value = values[i * channels + channel];
      plane[i] = format.is_integer ? float(std::bit_cast<int32_t>(value)) : value;
    });
  }
}

}  // namespace

std::vector<LayerFormat> surface_aovs_among(const std::set<std::string>& names) {
  std::vector<LayerFormat> formats;
  std::ranges::copy_if(surface_aovs, back_inserter(formats),
                       [&](const LayerFormat& format) { return names.contains(std::string(format.name)); });
  return formats;
}

std::optional<ImagePlanes> trace_aovs(DevicePool& pool, const RenderJob& job, const Region& region,
                                      const std::function<bool()>& is_stopped) {
  ImagePlanes planes;
  const std::vector<LayerFormat> formats = surface_aovs_among(job.aovs);
  if (formats.empty()) return planes;
  for (const LayerFormat& format : formats)
    for (size_t channel = 0; channel < format.channels(); ++channel)
      planes[format.channel_name(channel)].resize(region.pixels());

  pool.on_best([&](DeviceWorker& worker) {
    compute::Device& device = worker.device();
    AovTracer& tracer = worker.pipeline().aov_tracer();
    if (job.next) tracer.set_motion(job.scene, *job.next);
    const int width = region.size.x, samples = AovTracer::samples_for(job.aovs, job.scene.render.spp);
    const int rows = std::clamp(rays_per_launch(device.info()) / (samples + 1) / width, 1,
                                std::min(pool.tile_rows(worker, width), region.size.y));
    std::vector<BufferPointer> buffers;
    LayerBuffers targets;
    for (const LayerFormat& format : formats)
      targets[format.name] =
          buffers.emplace_back(device.create_buffer(size_t(rows) * width * format.item_bytes())).get();
    for (const Rows band : split_rows({0, region.size.y}, rows)) {
      if (is_stopped()) return;
      tracer.trace(band.within(region), 0, samples, targets);
      for (const LayerFormat& format : formats)
        read_planes(format, *targets[format.name], band, width, planes);
    }
  });
  return is_stopped() ? std::nullopt : std::optional(std::move(planes));
}

void trace_cryptomatte(DevicePool& pool, const Scene& scene, const Region& region, RenderResult& result,
                       const std::function<bool()>& is_stopped) {
  std::array mattes{Cryptomatte::of_objects(scene), Cryptomatte::of_materials(scene)};
  ImagePlanes planes;
  ImageMetadata metadata;
  for (Cryptomatte& matte : mattes) matte.describe(region.pixels(), planes, metadata);
  const int samples = std::min(scene.render.spp, max_matte_samples), width = region.size.x;
  constexpr size_t pixel_counts = size_t(2) * counted_ranks;

  pool.on_best([&](DeviceWorker& worker) {
    compute::Device& device = worker.device();
    compute::Kernel& kernel = worker.pipeline().coverage_kernel();
    const int rows = std::clamp(rays_per_launch(device.info()) / max_matte_samples / width, 1,
                                std::min(pool.tile_rows(worker, width), region.size.y));
    const auto buffer = device.create_buffer(size_t(rows) * width * pixel_counts * sizeof(uvec2));
    kernel.set("counts", *buffer);
    kernel.set("ranks", counted_ranks);
    kernel.set("samples", samples);
    for (const Rows band : split_rows({0, region.size.y}, rows)) {
      if (is_stopped()) return;
      const Region tile = band.within(region);
      buffer->clear();
      kernel.set("corner", tile.corner);
      kernel.set("size", tile.size);
      device.launch(kernel, thread_per_pixel(tile.size));
      const std::vector<uvec2> counts = buffer->read<uvec2>();
      parallel_for(tile.pixels(), 4096, [&](size_t i) {
        for (size_t matte = 0; matte < mattes.size(); ++matte)
          mattes[matte].set_pixel(
              size_t(band.first) * width + i,
              std::span(counts).subspan(i * pixel_counts + matte * counted_ranks, counted_ranks), samples);
      });
    }
  });
  if (is_stopped()) return;
  result.aovs.merge(planes);
  result.metadata.merge(metadata);
}

bool fill_guides(DeviceWorker& worker, const SampleRange& range, int samples,
                 const std::function<bool()>& is_stopped) {
  Guides& guides = worker.pipeline().guides();
  worker.pipeline().restart_guides(range);
  for (const uint64_t paths = range.region.pixels() * samples; !guides.match(paths);) {
    if (is_stopped()) return false;
    guides.follow(paths, rays_per_launch(worker.device().info()));
    worker.device().finish();
  }
  return true;
}

std::optional<GuideImage> trace_guides(DevicePool& pool, const SampleRange& range, int samples,
                                       const std::function<bool()>& is_stopped) {
  GuideImage image{Guides::samples_for(samples), std::vector<RkGuide>(range.region.pixels())};
  pool.on_best([&](DeviceWorker& worker) {
    Guides& guides = worker.pipeline().guides();
    const ivec2 size = range.region.size;
    for (const Rows band : split_rows({0, size.y}, pool.tile_rows(worker, size.x))) {
      const Region tile = band.within(range.region);
      if (!fill_guides(worker, {tile, range.first_sample}, samples, is_stopped)) return;
      guides.sums().read_bytes(std::as_writable_bytes(band.of(image.sums, size.x)), 0);
    }
  });
  return is_stopped() ? std::nullopt : std::optional(std::move(image));
}

}  // namespace raykiln
