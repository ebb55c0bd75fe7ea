#include "render/path/queue_tracer.h"

#include "render/feature_switches.h"

namespace raykiln {

compute::LaunchShape persistent_shape(const compute::Kernel& kernel, uint32_t items) {
  const uint32_t resident = kernel.resident_blocks(wavefront_block) * wavefront_block;
  return {.threads = {std::min(items, resident), 1, 1}, .block = ivec3(wavefront_block, 1, 1)};
}

compute::ProgramSource wavefront_source(std::string resource, const Defines& defines, int blocks) {
  constexpr int registers_per_compute_unit = 65536;
  return {.resource = std::move(resource),
          .defines = defines,
          .max_registers = registers_per_compute_unit / wavefront_block / blocks / 8 * 8,
          .fast_math = true};
}

QueueTracer::QueueTracer(ProgramCache& programs, const Defines& defines) {
  const bool is_heavy = defines.at("RK_HAS_CUTOUTS") == "1" || defines.at(instance_switch) == "1";
  const auto program = programs.get(wavefront_source("entry/wavefront_trace.cl", without_shaders(defines),
                                                     is_heavy ? RK_HEAVY_TRACE_BLOCKS : RK_TRACE_BLOCKS));
  bounces = program->kernel("trace_bounces");
  shadows = program->kernel("trace_shadows");
}

}  // namespace raykiln
