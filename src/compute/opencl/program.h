#pragma once

#include "compute/named_kernel.h"
#include "compute/opencl/api.h"

namespace raykiln::compute::opencl {

std::unique_ptr<Program> build_program(const Context& context, const ProgramSource& source);
void launch_kernel(const Context& context, cl_command_queue queue, Kernel& kernel, const LaunchShape& shape);

}  // namespace raykiln::compute::opencl
