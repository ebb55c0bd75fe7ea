#include "io/dcc/mapped_material.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/model/mesh_tools.h"

namespace raykiln::dcc {

void Texture::set_transform(dvec2 scale, double angle, dvec2 offset) {
  const dvec3 u(scale.x * std::cos(angle), -scale.y * std::sin(angle), offset.x);
  const dvec3 v(scale.x * std::sin(angle), scale.y * std::cos(angle), offset.y);
  if (!is_usable_position(u) || !is_usable_position(v)) return;
  // Our v counts downwards, both in the mesh and in the image.
  map.u_row = {u.x, -u.y, u.z + u.y};
  map.v_row = {-v.x, v.y, 1 - v.y - v.z};
}

bool MappedMaterial::set_map(MapSlot slot, const std::optional<Texture>& texture,
                             std::optional<ImageConversion::Kind> conversion) {
  if (!texture) return false;
  TextureMap& target = map(slot) = texture->map;
  if (conversion) target.image = builder_.images.converted(target.image, {*conversion});
  const size_t set = std::ranges::find(uv_sets_, texture->uv_set) - uv_sets_.begin();
  if (set == 2)
    builder_.warn(fmt::format("material \"{}\" uses more than two UV sets", name));
  else if (set == uv_sets_.size())
    uv_sets_.push_back(texture->uv_set);
  target.uv_set = set == 1 ? 1 : 0;
  return true;
}

void MappedMaterial::set_opacity(const std::optional<Texture>& texture, double opacity, bool color_alpha) {
  if (!set_map(MapSlot::alpha, texture, ImageConversion::Kind::opacity)) {
    alpha = float(opacity);
    if (color_alpha) map(MapSlot::alpha) = map(MapSlot::base_color);
  }
  if (alpha < 1) alpha_mode = AlphaMode::blend;
}

MaterialRef MappedMaterial::add_to_model() {
  builder_.model.materials.push_back(static_cast<const Material&>(*this));
  return {uint32_t(builder_.model.materials.size() - 1), uv_sets_};
}

}  // namespace raykiln::dcc
