#pragma once

#include "compute/device_info.h"
#include "compute/program.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// Of a kernel other than the path tracer, without the scene's switches.
compute::ProgramSource kernel_source(const KernelSettings& kernel);
bool includes_raykiln_header(const KernelSettings& kernel, compute::Backend backend);
/// A user's kernel file, and those that it includes or looks for. None for a built-in kernel.
std::vector<Path> kernel_files(const KernelSettings& kernel);

/// Whether a source with RK_SCENE could tell where the camera is.
bool may_use_camera(const compute::SourceWords& words);

}  // namespace raykiln
