#include "session/devices/array_work.h"

#include "render/path/schedule.h"
#include "session/devices/aovs.h"

namespace raykiln {
namespace {

/// This bounds the buffers through which the host's rays pass.
constexpr size_t max_staged_rays = 1 << 22;
constexpr int cast_block = 128;

bool queue_aovs(const RenderJob& job, DeviceWorker& worker, const LayerBuffers& buffers,
                const Callbacks& callbacks) {
  AovTracer& tracer = worker.pipeline().aov_tracer();
  if (job.next) tracer.set_motion(job.scene, *job.next);
  const Region& region = job.range.region;
  const int samples = AovTracer::samples_for(job.aovs, job.scene.render.spp);
  const int rows = std::max(rays_per_launch(worker.device().info()) / (samples + 1) / region.size.x, 1);
  for (const Rows band : split_rows({0, region.size.y}, rows)) {
    if (band.first > 0) worker.device().finish();
    if (callbacks.is_stopped()) return false;
    tracer.trace(band.within(region), band.first, samples, buffers);
  }
  return true;
}

bool fill_device_film(const RenderJob& job, DeviceWorker& worker, const Callbacks& callbacks) {
  Signals signals;
  signals.after_slice = [&] {
    if (callbacks.is_stopped()) signals.halt = Halt::now;
    const double samples = double(signals.paths) / double(job.range.region.pixels());
    callbacks.on_progress({samples / job.goal.samples, int(samples)});
  };
  return worker.fill_own_film(job.range, job.goal.samples, signals);
}

}  // namespace

bool fits_arrays(const RenderJob& job, const DevicePool& pool) {
  return job.scene.kernel.is_path_tracer() && !job.goal.seconds && !job.goal.noise && !job.checkpoint &&
         job.denoiser != DenoiserChoice::oidn && surface_aovs_among(job.aovs).size() == job.aovs.size() &&
         ImageFinisher::supports(job.scene.film) && pool.is_one_piece(job.range.region.size);
}

std::vector<LayerFormat> array_layers(const RenderJob& job) {
  std::vector<LayerFormat> formats = surface_aovs_among(job.aovs);
  formats.push_back(color_layer);
  if (job.scene.film.backdrop) formats.push_back(coverage_layer);
  return formats;
}

bool render_to_arrays(const RenderJob& job, DevicePool& pool, const LayerMemory& targets,
                      const Callbacks& callbacks) {
  bool is_done = false;
  pool.on_best([&](DeviceWorker& worker) {
    RenderPipeline& pipeline = worker.pipeline();
    worker.staging().begin();
    LayerBuffers buffers;
    for (const auto& [name, memory] : targets) buffers[name] = &worker.staging().output(memory);
    is_done =
        (job.aovs.empty() || queue_aovs(job, worker, buffers, callbacks)) &&
        fill_device_film(job, worker, callbacks) &&
        (!job.denoiser || fill_guides(worker, job.range, job.goal.samples, callbacks.is_stopped)) &&
        pipeline.finisher().finish(pipeline.tracer()->film(), job.range.region.size, job.scene.film,
                                   job.denoiser ? &pipeline.guides() : nullptr, *buffers[color_layer.name],
                                   buffers[coverage_layer.name], callbacks.is_stopped);
    worker.staging().finish();
  });
  return is_done;
}

bool cast_rays(const RayBatch& rays, DevicePool& pool, const LayerMemory& targets,
               const Callbacks& callbacks) {
  size_t done = 0;
  pool.on_best([&](DeviceWorker& worker) {
    compute::Kernel& kernel = worker.pipeline().cast_kernel();
    Staging& staging = worker.staging();
    size_t most = rays_per_launch(worker.device().info());
    if (!rays.origins.is_on_device || !targets.begin()->second.is_on_device)
      most = std::min(most, max_staged_rays);
    const ivec2 steps(rays.origins.bytes.size() > sizeof(vec3), rays.directions.bytes.size() > sizeof(vec3));
    kernel.set("steps", steps);
    kernel.set("range", rays.range);
    while (done < rays.count && !callbacks.is_stopped()) {
      const size_t count = std::min(most, rays.count - done);
      const auto rows = [&](const CallerMemory& all, size_t bytes) {
        return all.part(done * bytes, count * bytes);
      };
      staging.begin();
      const compute::Buffer& origins =
          staging.input(steps.x ? rows(rays.origins, sizeof(vec3)) : rays.origins);
      kernel.set("origins", origins);
      kernel.set("directions",
                 staging.input(steps.y ? rows(rays.directions, sizeof(vec3)) : rays.directions));
      LayerBuffers buffers;
      for (const LayerFormat& field : hit_fields)
        if (targets.contains(field.name))
          buffers[field.name] = &staging.output(rows(targets.at(field.name), field.item_bytes()));
      bind_layers(kernel, hit_fields, "_field", buffers, origins);
      kernel.set("rays", uint32_t(count));
      worker.device().launch(kernel, {padded_shape(count).threads, ivec3(cast_block, 1, 1)});
      staging.finish();
      done += count;
      callbacks.on_progress({double(done) / double(rays.count)});
    }
  });
  return done == rays.count;
}

}  // namespace raykiln
