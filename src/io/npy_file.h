#pragma once

#include <string_view>

#include "core/files.h"
#include "scene/number_array.h"

namespace raykiln {

/// NumPy's format, versions 1 to 3, in either order of bytes and of axes. A complex number is two floats.
NumberArray parse_npy(std::string_view bytes);
std::string encode_npy(const NumberArray& array);

}  // namespace raykiln
