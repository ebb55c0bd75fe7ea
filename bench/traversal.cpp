#include "traversal.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "render/path/queue_tracer.h"

namespace raykiln::bench {
namespace {

/// A multiple of RK_BUNDLE, and a factor of every set's size.
constexpr uint32_t rays_per_cpu_thread = 128;

// A GPU's camera rays take a thread each, and all of a CPU's rays go in bundles.
constexpr const char* unqueued_source = R"(
#include <geometry/bundle.h>
#include <integrator/trace_queue.h>
RK_INLINE RkRay given_ray(float4 origin, float4 direction) {
  return rk_ray(rk_xyz(origin), rk_xyz(direction), direction.w);
}
#if RK_GPU
kernel RK_TRACING_KERNEL void closest(RK_SCENE, global const float4* origins, global const float4* directions,
                                      global float4* hits) {
  RkScene scene = RK_OPEN_SCENE;
  const uint i = get_global_id(0);
  hits[i] = rk_pack_hit(rk_camera_hit(&scene, given_ray(origins[i], directions[i])));
}
#else
RK_NOINLINE void trace_run(RkScene* scene, global const float4* origins, global const float4* directions,
                           global float4* results, uint first, bool any) {
  RkBundle bundle;
  for (const uint end = first + RUN; first < end; first += RK_BUNDLE) {
    bundle.count = 0;
    for (uint i = first; i < first + RK_BUNDLE; ++i) rk_add_ray(scene, &bundle, given_ray(origins[i], directions[i]));
    if (any) rk_find_any(scene, &bundle); else rk_find_closest(scene, &bundle, 0);
    for (uint i = 0; i < RK_BUNDLE; ++i)
      results[first + i] = any ? rk_float4(rk_shadow_transmittance(bundle.traversals + i), 0.0f) : rk_pack_hit(bundle.traversals[i].hit);
  }
}
kernel void closest(RK_SCENE, global const float4* origins, global const float4* directions, global float4* hits) {
  RkScene scene = RK_OPEN_SCENE;
  trace_run(&scene, origins, directions, hits, get_global_id(0) * RUN, false);
}
kernel void shadows(RK_SCENE, global const float4* shadow_origins, global const float4* shadow_directions,
                    global float4* sums) {
  RkScene scene = RK_OPEN_SCENE;
  trace_run(&scene, shadow_origins, shadow_directions, sums, get_global_id(0) * RUN, true);
}
#endif
)";

class RayBench {
 public:
  RayBench(compute::Device& device, const DeviceScene& scene, const RaySet& rays)
      : device_(device), scene_(scene), rays_(rays), count_(rays.origins.size()) {
    std::vector<vec4> origins = rays.origins;
    for (vec4& origin : origins) origin -= vec4(scene.origin(), 0);
    origins_ = device.upload(origins);
    directions_ = device.upload(rays.directions);
    results_ = device.create_buffer(count_ * sizeof(vec4));
    sizes_ = device.create_buffer(sizeof(RkQueueSizes));
  }

  TraversalResult closest(compute::Kernel& kernel, bool queued) {
    const auto instances = device_.create_buffer(count_ * sizeof(uint32_t));
    kernel.set("origins", *origins_);
    kernel.set("directions", *directions_);
    kernel.set("hits", *results_);
    if (queued) kernel.set("hit_instances", *instances);
    return measure(kernel, queued, [](vec4 hit, float distance) {
      if (std::bit_cast<uint32_t>(hit.w) == RK_NONE) return distance < 0;
      return std::abs(hit.x - distance) <= 1e-3f * distance;
    });
  }

  TraversalResult shadows(compute::Kernel& kernel, bool queued) {
    std::vector<vec4> lights(count_);
    for (uint32_t i = 0; i < count_; ++i) lights[i] = {1, 1, 1, std::bit_cast<float>(i)};
    const auto light_buffer = device_.upload(lights);
    kernel.set("shadow_origins", *origins_);
    kernel.set("shadow_directions", *directions_);
    if (queued) kernel.set("shadow_lights", *light_buffer);
    kernel.set("sums", *results_);
    if (queued)
      for (const char* unused : {"layer_sums", "backdrop_sums", "shadow_low_splits", "shadow_high_splits"})
        kernel.set(unused, *results_);
    return measure(kernel, queued, [](vec4 sum, float distance) { return (sum.x > 0) == (distance < 0); });
  }

 private:
  TraversalResult measure(compute::Kernel& kernel, bool queued,
                          const std::function<bool(vec4, float)>& agrees) {
    scene_.bind(kernel);
    compute::LaunchShape shape{.threads = {count_, 1, 1}, .block = ivec3(wavefront_block, 1, 1)};
    if (!device_.info().is_gpu) shape = {.threads = {count_ / rays_per_cpu_thread, 1, 1}, .block = ivec3(1)};
    if (queued) {
      kernel.set("sizes", *sizes_);
      kernel.set("step", 0);
      shape = persistent_shape(kernel, count_);
    }
    std::vector<double> seconds;
    for (int run = 0; run < (device_.info().is_gpu ? 15 : 5); ++run) {
      sizes_->write(std::array{RkQueueSizes{count_, 0, count_, 0}});
      results_->clear();
      const auto start = device_.record();
      device_.launch(kernel, shape);
      seconds.push_back(device_.record()->seconds_since(*start));
    }
    std::sort(seconds.begin(), seconds.end());
    const auto results = results_->read<vec4>();
    size_t agreeing = 0;
    for (size_t i = 0; i < count_; ++i) agreeing += agrees(results[i], rays_.distances[i]);
    return {count_ / seconds[seconds.size() / 2] / 1e6, double(agreeing) / count_};
  }

  compute::Device& device_;
  const DeviceScene& scene_;
  const RaySet& rays_;
  uint32_t count_;
  std::unique_ptr<compute::Buffer> origins_, directions_, results_, sizes_;
};

}  // namespace

std::array<TraversalResult, 3> measure_traversal(compute::Device& device, Scene scene, GeometryCache& cache,
                                                 const Yardstick& yardstick) {
  for (Material& material : scene.materials) {
    material.alpha_mode = AlphaMode::opaque;
    material.transmission = 0;
    material.double_sided = true;
  }
  const DeviceScene uploaded(device, scene, &cache);
  Defines defines = uploaded.defines();
  defines.insert(scene.kernel.defines.begin(), scene.kernel.defines.end());
  compute::ProgramSource source = wavefront_source("", defines, WavefrontStage::camera);
  source.text = unqueued_source;
  source.defines["RUN"] = std::to_string(rays_per_cpu_thread);
  const auto unqueued = device.build(source);
  std::optional<QueueTracer> queued;
  if (device.info().is_gpu) queued.emplace(*uploaded.programs(), defines);
  const auto closest = unqueued->kernel("closest"), shadows = queued ? nullptr : unqueued->kernel("shadows");
  return {RayBench(device, uploaded, yardstick.primary).closest(*closest, false),
          RayBench(device, uploaded, yardstick.diffuse)
              .closest(queued ? *queued->bounces : *closest, bool(queued)),
          RayBench(device, uploaded, yardstick.shadow)
              .shadows(queued ? *queued->shadows : *shadows, bool(queued))};
}

}  // namespace raykiln::bench
