#pragma once

#include <map>

#include "io/gltf/accessor.h"

namespace raykiln::gltf {

/// The bytes of a buffer view, given its KHR_meshopt_compression or EXT_meshopt_compression object.
std::string unpack_meshopt(const Json& extension, std::string_view packed);

struct DracoPrimitive {
  std::vector<uint32_t> indices;  ///< Three a triangle.
  std::map<std::string, Accessor, std::less<>> attributes;
};

DracoPrimitive unpack_draco(const Document& document, const Json& primitive, const Json& extension);

}  // namespace raykiln::gltf
