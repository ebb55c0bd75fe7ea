#pragma once

#include <string_view>

#include "scene/image.h"

namespace raykiln {

/// The first image of a KTX2 file's BasisLZ level. `global_data` describes `image_count` images. The second
/// slice, if there is one, becomes alpha.
ByteImage decode_basis_lz(std::string_view global_data, size_t image_count, std::string_view level,
                          ivec2 size, std::string_view name);

}  // namespace raykiln
