#pragma once

#include <string>
#include <string_view>

namespace raykiln::compute {

/// Spells each `long` as `long long`, also in literals and vector types. CUDA's `long` is the host's, which
/// on Windows has 32 bits, while kernels count on OpenCL's 64.
std::string with_wide_longs(std::string_view source);

}  // namespace raykiln::compute
