#pragma once

#include "compute/binary_cache.h"
#include "compute/source/includes.h"

namespace raykiln::compute::cuda {

/// Loads NVRTC, and throws an Error that says why if it cannot compile for such a GPU and driver.
void check_compiler(int architecture, int driver_version);

/// A cubin, from the cache if it is there; or PTX, for a GPU that is newer than NVRTC.
CompiledBinary compile(const ExpandedSource& source, int architecture, bool fast_math);

std::vector<Signature> signatures_in(const ExpandedSource& source, int architecture);

}  // namespace raykiln::compute::cuda
