#include "session/devices/aovs.h"

#include <algorithm>

#include "core/parallel.h"
#include "render/denoise/guides.h"
#include "render/denoise/pixel_buffers.h"
#include "session/film/cryptomatte.h"

namespace raykiln {
namespace {

constexpr int max_aov_samples = 16, max_matte_samples = 64;
/// More than are kept, since the commonest need not come first.
constexpr int counted_ranks = 10;

struct AovChannel {
  std::string_view aov;
  const char* name;
};

/// In the order in which entry/aovs.cl writes them.
constexpr std::array<AovChannel, 8> aov_channels{{{"albedo", "albedo.R"},
                                                  {"albedo", "albedo.G"},
                                                  {"albedo", "albedo.B"},
                                                  {"object", "object.id"},
                                                  {"normal", "normal.X"},
                                                  {"normal", "normal.Y"},
                                                  {"normal", "normal.Z"},
                                                  {"depth", "depth.Z"}}};

/// Few enough that a signal is answered soon, and that no display driver loses patience.
int rays_per_launch(const compute::DeviceInfo& device) {
  return device.compute_units * (device.is_gpu ? 1 << 17 : 1 << 16);
}

}  // namespace

std::optional<ImagePlanes> trace_aovs(DevicePool& pool, const Region& region,
                                      const std::set<std::string>& names, int samples,
                                      const std::function<bool()>& is_stopped) {
  ImagePlanes planes;
  for (const AovChannel& channel : aov_channels)
    if (names.contains(std::string(channel.aov))) planes[channel.name].resize(region.pixels());
  if (planes.empty()) return planes;
  samples = names.contains("albedo") || names.contains("normal") ? std::min(samples, max_aov_samples) : 0;

  pool.on_best([&](DeviceWorker& worker) {
    compute::Device& device = worker.device();
    compute::Kernel& kernel = worker.pipeline().aov_kernel();
    const int width = region.size.x;
    const int rows = std::clamp(rays_per_launch(device.info()) / (samples + 1) / width, 1,
                                std::min(pool.tile_rows(worker, width), region.size.y));
    const auto values = device.create_buffer(size_t(rows) * width * aov_channels.size() * sizeof(float));
    kernel.set("values", *values);
    kernel.set("samples", samples);
    for (const Rows band : split_rows({0, region.size.y}, rows)) {
      if (is_stopped()) return;
      const Region tile = band.within(region);
      kernel.set("corner", tile.corner);
      kernel.set("size", tile.size);
      device.launch(kernel, thread_per_pixel(tile.size));
      for (size_t i = 0; i < aov_channels.size(); ++i)
        if (const auto plane = planes.find(aov_channels[i].name); plane != planes.end())
          values->read_bytes(std::as_writable_bytes(band.of(plane->second, width)),
                             i * tile.pixels() * sizeof(float));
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

std::optional<GuideImage> trace_guides(DevicePool& pool, const SampleRange& range, int samples,
                                       const std::function<bool()>& is_stopped) {
  GuideImage image{Guides::samples_for(samples), std::vector<RkGuide>(range.region.pixels())};
  pool.on_best([&](DeviceWorker& worker) {
    Guides& guides = worker.pipeline().guides();
    const ivec2 size = range.region.size;
    for (const Rows band : split_rows({0, size.y}, pool.tile_rows(worker, size.x))) {
      const Region tile = band.within(range.region);
      worker.pipeline().restart_guides({tile, range.first_sample});
      for (const uint64_t paths = tile.pixels() * samples; !guides.match(paths);) {
        if (is_stopped()) return;
        guides.follow(paths, rays_per_launch(worker.device().info()));
        worker.device().finish();
      }
      guides.sums().read_bytes(std::as_writable_bytes(band.of(image.sums, size.x)), 0);
    }
  });
  return is_stopped() ? std::nullopt : std::optional(std::move(image));
}

}  // namespace raykiln
