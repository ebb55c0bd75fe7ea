#pragma once

#include <string>
#include <string_view>

namespace raykiln::compute {

/// NVIDIA's OpenCL ignores #line, and reports places in the expanded text as "<kernel>:LINE". This gives
/// each the file and line that the directives name.
std::string with_true_places(const std::string& log, std::string_view expanded_text);

/// Drops the warning that NVIDIA's OpenCL gives for every kernel, about an attribute that it adds itself.
std::string without_driver_noise(const std::string& log);

}  // namespace raykiln::compute
