#pragma once

#include "compute/cuda/api.h"
#include "compute/named_kernel.h"

namespace raykiln::compute::cuda {

std::unique_ptr<Program> build_program(const Context& context, const ProgramSource& source);
void launch_kernel(const Context& context, CUstream stream, Kernel& kernel, const LaunchShape& shape);

}  // namespace raykiln::compute::cuda
