#pragma once

#include "compute/signature.h"
#include "scene/kernel_settings.h"

namespace raykiln {

// What a kernel's comments say of its memory and its passes, so that it needs no scene file.

/// From `// = { bytes_per_pixel = 16, keep = true }` after a buffer or an image. None if it has no such
/// comment.
std::optional<KernelArgument> declared_argument(const compute::Parameter& parameter);

/// The kernels that have `// @pass` or `// @pass { threads = 1000, once = true }` before them, in order.
/// `shared` has the keys of `[kernel]`, which come first.
std::vector<KernelPass> declared_passes(const std::vector<compute::Signature>& signatures,
                                        const KernelPass& shared);

}  // namespace raykiln
