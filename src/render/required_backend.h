#pragma once

#include <optional>

#include "compute/device_info.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// The one back end that can run a plain kernel. Any can run the others.
inline std::optional<compute::Backend> required_backend(const KernelSettings& kernel) {
  if (!kernel.plain) return std::nullopt;
  return lowercase_extension(kernel.file) == ".cu" ? compute::Backend::cuda : compute::Backend::opencl;
}

}  // namespace raykiln
