#include "io/3mf/property_blend.h"

#include <algorithm>

#include "io/limits.h"

namespace raykiln::threemf {
namespace {

using GroupKind = PropertyGroup::Kind;

template <class Resource>
const Resource* find_resource(const std::map<uint32_t, Resource>& resources, uint32_t id) {
  const auto found = resources.find(id);
  return found == resources.end() ? nullptr : &found->second;
}

void set_display(const ModelPart& part, const PropertyGroup& group, uint32_t index,
                 CornerProperty& property) {
  const DisplayProperties* display = find_resource(part.displays, group.display);
  if (!display || display->entries.empty()) return;
  property.display = display;
  property.display_entry = &display->entries[index < display->entries.size() ? index : 0];
}

std::optional<vec4> composite_color(const ModelPart& part, const PropertyGroup& group, uint32_t index) {
  const PropertyGroup* bases = find_resource(part.groups, group.source);
  if (!bases || index >= group.shares.size() || group.members.empty()) return {};
  const std::vector<double>& shares = group.shares[index];
  vec4 weighted(0), even(0);
  float total = 0;
  for (size_t i = 0; i < group.members.size(); ++i) {
    if (group.members[i] >= bases->colors.size()) return {};
    const float share = i < shares.size() && shares[i] > 0 ? float(std::min(shares[i], 1e6)) : 0;
    weighted += share * bases->colors[group.members[i]];
    even += bases->colors[group.members[i]];
    total += share;
  }
  return total > 0 ? weighted / total : even / float(group.members.size());
}

/// Of a group that is not made of layers. A colour keeps its alpha.
std::optional<CornerProperty> find_layer(const ModelPart& part, const PropertyGroup& group, uint32_t index) {
  CornerProperty property;
  vec4 color(1);
  if (group.kind == GroupKind::texture_coordinates) {
    property.texture = find_resource(part.textures, group.source);
    if (!property.texture || index >= group.uvs.size()) return {};
    property.uv = group.uvs[index];
  } else if (group.kind == GroupKind::composites) {
    const std::optional<vec4> mixed = composite_color(part, group, index);
    if (!mixed) return {};
    color = *mixed;
    property.is_from_palette = group.shares.size() <= limits::colors_as_materials;
  } else {
    if (group.kind == GroupKind::layers || index >= group.colors.size()) return {};
    color = group.colors[index];
    if (index < group.names.size()) property.name = &group.names[index];
    property.is_from_palette = property.name || group.colors.size() <= limits::colors_as_materials;
  }
  property.color = color;
  property.alpha = color.w;
  set_display(part, group, index, property);
  return property;
}

/// Only materials can be transparent. Some exporters write an alpha of 0 for them, and mean none.
std::optional<CornerProperty> find_first_layer(const ModelPart& part, const PropertyGroup& group,
                                               uint32_t index) {
  std::optional<CornerProperty> property = find_layer(part, group, index);
  if (property && (group.kind == GroupKind::colors || property->alpha == 0)) property->alpha = 1;
  return property;
}

void blend_layer(const CornerProperty& layer, bool multiplies, CornerProperty& result) {
  const bool hides_the_rest = !layer.texture && !multiplies && layer.alpha == 1;
  if (hides_the_rest) {
    result = layer;
  } else if (layer.texture && result.texture) {
    result.lacks_texture = true;
  } else if (layer.texture) {
    result.texture = layer.texture;
    result.uv = layer.uv;
    result.multiplies = multiplies;
    if (layer.display)
      std::tie(result.display, result.display_entry) = std::pair(layer.display, layer.display_entry);
  } else {
    const vec3 scale = multiplies ? layer.color : vec3(1 - layer.alpha);
    const vec3 offset = multiplies ? vec3(0) : layer.color * layer.alpha;
    vec3& blended = result.texture ? result.offset : result.color;
    blended = blended * scale + offset;
    if (result.texture) result.scale *= scale;
    result.is_from_palette &= layer.is_from_palette;
  }
}

}  // namespace

std::optional<CornerProperty> find_property(const ModelPart& part, uint32_t group_id, uint32_t index) {
  const PropertyGroup* group = find_resource(part.groups, group_id);
  if (!group) return {};
  if (group->kind != GroupKind::layers) return find_first_layer(part, *group, index);
  if (index >= group->layer_indices.size()) return {};

  const std::vector<uint32_t>& indices = group->layer_indices[index];
  std::optional<CornerProperty> result;
  bool is_on_material = false;
  for (size_t i = 0; i < group->members.size(); ++i) {
    const PropertyGroup* member = find_resource(part.groups, group->members[i]);
    if (!member) return {};
    const auto layer =
        (i == 0 ? find_first_layer : find_layer)(part, *member, i < indices.size() ? indices[i] : 0);
    if (!layer) return {};
    if (!result) {
      result = layer;
      is_on_material = member->kind == GroupKind::base_materials || member->kind == GroupKind::composites;
      continue;
    }
    // By the specification, a layer that multiplies a material covers it.
    if (is_on_material && i == 1 && group->multiplies[0]) result = CornerProperty{.color = vec3(1)};
    blend_layer(*layer, group->multiplies[i - 1], *result);
  }
  if (result) set_display(part, *group, index, *result);
  return result;
}

}  // namespace raykiln::threemf
