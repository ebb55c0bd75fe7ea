#pragma once

#include "compute/device_info.h"
#include "compute/signature.h"

namespace raykiln::compute {

/// The entry points of source that has no includes left. `predefined` holds #define lines for the macros
/// of the compiler, beyond those that tell the two languages apart.
std::vector<Signature> read_signatures(std::string_view source, Backend backend,
                                       std::string_view predefined = {});

}  // namespace raykiln::compute
