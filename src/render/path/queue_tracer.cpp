#include "render/path/queue_tracer.h"

#include "render/feature_switches.h"

namespace raykiln {

compute::LaunchShape persistent_shape(const compute::Kernel& kernel, uint32_t items) {
  const uint32_t resident = kernel.resident_blocks(wavefront_block) * wavefront_block;
  return {.threads = {std::min(items, resident), 1, 1}, .block = ivec3(wavefront_block, 1, 1)};
}

compute::ProgramSource wavefront_source(std::string resource, const Defines& defines, WavefrontStage stage) {
  const auto max_registers = [stage](const Defines& switches) {
    constexpr int registers_per_compute_unit = 65536;
    const bool instances = switches.at(instance_switch) == "1",
               cutouts = switches.at("RK_HAS_CUTOUTS") == "1";
    const int blocks = stage == WavefrontStage::shading  ? RK_SHADE_BLOCKS
                       : stage == WavefrontStage::camera ? RK_TRACE_BLOCKS(instances)
                                                         : RK_BOUNCE_BLOCKS(instances, cutouts);
    return registers_per_compute_unit / wavefront_block / blocks / 8 * 8;
  };
  return {
      .resource = std::move(resource), .defines = defines, .max_registers = max_registers, .fast_math = true};
}

QueueTracer::QueueTracer(ProgramCache& programs, const Defines& defines) {
  const auto program = programs.get(
      wavefront_source("entry/wavefront_trace.cl", without_shaders(defines), WavefrontStage::queues));
  bounces = program->kernel("trace_bounces");
  shadows = program->kernel("trace_shadows");
}

}  // namespace raykiln
