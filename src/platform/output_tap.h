#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace raykiln::platform {

/// While the result lives, `listen` also gets what drivers write to standard output, on a thread of its own.
/// Only one may exist at a time. Throws std::system_error.
std::shared_ptr<void> tap_standard_output(std::function<void(std::string_view)> listen);

}  // namespace raykiln::platform
