#include "scene/map_luminance.h"

#include <cmath>

namespace raykiln {
namespace {

template <class Pixel>
float rough_luminance(const Image<Pixel>& image, vec2 place) {
  const ivec2 texel = glm::clamp(ivec2(place * vec2(image.size)), ivec2(0), image.size - 1);
  const vec3 value = normalized(image.at(texel.x, texel.y));
  return luminance(std::is_same_v<Pixel, vec4> ? value : value * value);
}

}  // namespace

float rough_map_luminance(const TextureMap& map, const Mesh& mesh, uvec3 corners, vec2 weights) {
  const auto& uvs = mesh.uvs[map.uv_set == 1 && !mesh.uvs[1].empty()];
  if (!map.image || uvs.empty()) return 1;
  const vec3 uv(blend_corners(uvs, corners, weights), 1);
  const vec2 place(dot(map.u_row, uv), dot(map.v_row, uv));
  if (!std::isfinite(place.x + place.y)) return 0;
  return std::visit([&](const auto& image) { return rough_luminance(image, fract(place)); },
                    map.image->tile(udim_number(udim_cell(place))));
}

}  // namespace raykiln
