#include "session/render_job.h"

namespace raykiln {

RenderJob RenderJob::whole(Scene scene) {
  const RenderSettings settings = scene.render;
  return {.scene = std::move(scene), .range = {{ivec2(0), settings.size}}, .goal = {settings.spp}};
}

void check_kernel_supports(const RenderJob& job) {
  const KernelSettings& kernel = job.scene.kernel;
  const std::string name = kernel.file.empty() ? kernel.name : kernel.file.string();
  if (job.goal.noise && !kernel.is_path_tracer())
    throw UsageError("--noise: this needs the path tracer, and the kernel is {}", name);
  if (kernel.checks && kernel.is_path_tracer()) throw UsageError("--check: this needs a kernel of your own");
  if (job.has_light_layers() && !kernel.is_path_tracer())
    throw UsageError("--aov: components and lights need the path tracer, and the kernel is {}", name);
  // Each costs every path in flight some memory.
  constexpr size_t max_groups = 32;
  if (const size_t groups = light_groups(job.scene).size() - light_groups({}).size();
      job.has_light_layers() && groups > max_groups)
    throw Error("--aov: the scene has {} light groups; the limit is {}", groups, max_groups);
  if (kernel.plain && (!job.aovs.empty() || job.denoiser))
    throw UsageError("{}: this needs a scene, and {} does not include <raykiln.h>",
                     job.denoiser ? "--denoise" : "--aov", name);
}

}  // namespace raykiln
