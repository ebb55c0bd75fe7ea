#pragma once

#include "io/gltf/json.h"

namespace raykiln::gltf {

/// The index of the image that a texture shows, or nothing. Beside AVIF and KTX2, the plain image is taken:
/// those are lossy copies of it, made to spare a download or a GPU's memory.
inline Json texture_source(const Json& texture) {
  for (const Json& holder :
       {texture.extension("EXT_texture_webp"), texture, texture.extension("EXT_texture_avif")})
    if (Json source = holder["source"]) return source;
  return texture.extension("KHR_texture_basisu")["source"];
}

}  // namespace raykiln::gltf
