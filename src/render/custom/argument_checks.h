#pragma once

#include "compute/device.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// `given`, with what it leaves open from the parameter's comment.
KernelArgument with_defaults(KernelArgument given, const KernelArgument& declared);

compute::Sampler sampler_of(const KernelArgument& argument);

/// What the parameter takes, if this argument is not that. `is_image` says that a pass writes an image of its
/// name.
std::optional<std::string> argument_mismatch(const compute::Parameter& parameter,
                                             const KernelArgument& argument, bool is_image,
                                             compute::Backend backend);

/// For a parameter that has no value.
std::string how_to_give(const compute::Parameter& parameter);

}  // namespace raykiln
