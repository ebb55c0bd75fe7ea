#pragma once

#include <string>
#include <string_view>

namespace raykiln::compute {

/// NVIDIA's OpenCL ignores #line, and reports places in the expanded text as "<kernel>:LINE". This gives
/// each the file and line that the directives name.
std::string with_true_places(const std::string& log, std::string_view expanded_text);

}  // namespace raykiln::compute
