#include "render/deform/deform_kernels.h"

namespace raykiln {

compute::Kernel& DeformKernels::get(const std::string& file, const std::string& entry, int values) {
  Loaded& loaded = loaded_[{file, values}];
  if (!loaded.program)
    loaded.program =
        device_.build({.resource = "deform/" + file, .defines = {{"RK_VALUES", std::to_string(values)}}});
  std::unique_ptr<compute::Kernel>& kernel = loaded.kernels[entry];
  if (!kernel) kernel = loaded.program->kernel(entry);
  return *kernel;
}

void DeformKernels::launch(compute::Kernel& kernel, size_t count) const {
  if (kernel.has_parameter("count")) kernel.set("count", uint32_t(count));
  device_.launch(kernel, {.threads = {count, 1, 1}, .block = ivec3(block, 1, 1)});
}

}  // namespace raykiln
