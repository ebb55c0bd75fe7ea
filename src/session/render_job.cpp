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
  if (kernel.plain && (!job.aovs.empty() || job.denoiser))
    throw UsageError("{}: this needs a scene, and {} does not include <raykiln.h>",
                     job.denoiser ? "--denoise" : "--aov", name);
}

}  // namespace raykiln
