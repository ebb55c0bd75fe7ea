#include "io/3mf/materials.h"

#include <algorithm>

#include "io/image/srgb.h"
#include "io/image_reader.h"
#include "io/limits.h"

namespace raykiln::threemf {
namespace {

ivec3 srgb_bytes(vec3 color) { return round(255.0f * vec3(encode_srgb(vec4(clamp(color, 0.0f, 1.0f), 1)))); }

std::string color_name(vec3 color) {
  const ivec3 bytes = srgb_bytes(color);
  return fmt::format("color_{:02X}{:02X}{:02X}", bytes.x, bytes.y, bytes.z);
}

/// All that decides the colour of a corner, given its texel.
std::array<float, 10> blend_terms(const CornerProperty& p) {
  return {p.color.x, p.color.y,  p.color.z,  p.scale.x,  p.scale.y,
          p.scale.z, p.offset.x, p.offset.y, p.offset.z, float(p.multiplies)};
}

/// As a PPM file, so that it is decoded and reduced as any other texture is.
std::string blended_file(const ByteImage& image, const CornerProperty& property) {
  std::string file = fmt::format("P6 {} {} 255\n", image.size.x, image.size.y);
  for (const u8vec4 pixel : image.pixels) {
    const vec4 texel = decode_srgb(vec4(pixel) / 255.0f);
    const vec3 below =
        property.multiplies ? property.color * vec3(texel) : mix(property.color, vec3(texel), texel.w);
    const ivec3 bytes = srgb_bytes(property.offset + property.scale * below);
    file += {char(bytes.x), char(bytes.y), char(bytes.z)};
  }
  return file;
}

}  // namespace

std::optional<MaterialMaker::Corners> MaterialMaker::find_corners(const ModelPart& part,
                                                                  const Properties& properties) {
  if (properties.group == absent) return {};
  Corners corners;
  for (int i = 0; i < 3; ++i) {
    const std::optional<CornerProperty> found = find_property(part, properties.group, properties.indices[i]);
    if (!found) {
      builder_.warn("some colours or textures refer to what the file lacks; plain surfaces stand in");
      return {};
    }
    corners[i] = *found;
    if (found->lacks_texture) builder_.warn("of several textures in layers, only the lowest is shown");
    if (found->texture && found->texture->ends_at_edges && found->uv != clamp(found->uv, -0.001f, 1.001f))
      builder_.warn("textures with the tile style \"none\" repeat their edges");
  }
  return corners;
}

MaterialMaker::Texture& MaterialMaker::texture(const TextureResource& resource) {
  Texture*& known = texture_of_resource_[&resource];
  if (known) return *known;
  const auto [entry, is_new] = textures_.try_emplace(part_key(resource.part));
  known = &entry->second;
  if (!is_new) return *known;
  if (const auto file = package_.textures.find(entry->first); file != package_.textures.end()) {
    known->bytes = &file->second;
    known->image = builder_.images.embedded(resource.part, [bytes = known->bytes] { return *bytes; });
  } else {
    builder_.warn(fmt::format("the texture \"{}\" is missing; a plain surface stands in", resource.part));
  }
  return *known;
}

bool MaterialMaker::is_opaque(Texture& texture) {
  if (texture.is_opaque) return *texture.is_opaque;
  ByteImage image;
  try {
    image = decode_image(*texture.bytes, "");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): ImageSet reports it.
  }
  texture.pixels = image.pixels.size();
  return texture.is_opaque.emplace(
      std::ranges::all_of(image.pixels, [](u8vec4 pixel) { return pixel.w == 255; }));
}

/// Null if there is no room for another.
SharedImage MaterialMaker::blended_image(const CornerProperty& property) {
  Texture& source = texture(*property.texture);
  const std::pair key(&source, blend_terms(property));
  if (const auto known = blended_images_.find(key); known != blended_images_.end()) return known->second;
  is_opaque(source);
  if (source.pixels == 0 || blended_images_.size() == limits::colors_as_materials ||
      blended_pixels_ + source.pixels > limits::image_pixels)
    return nullptr;
  blended_pixels_ += source.pixels;
  return blended_images_[key] =
             builder_.images.embedded(property.texture->part, [bytes = source.bytes, property] {
               return blended_file(decode_image(*bytes, property.texture->part), property);
             });
}

/// Leaves in each corner's `color` what multiplies the image.
SharedImage MaterialMaker::image_for(Corners& corners) {
  const auto textured = std::ranges::find_if(corners, &CornerProperty::texture);
  if (textured == corners.end()) return nullptr;
  const CornerProperty first = *textured;
  Texture& source = texture(*first.texture);
  if (!source.image) {
    for (CornerProperty& corner : corners)
      if (corner.color == vec3(1)) corner.color = Material().base_color;
    return nullptr;
  }
  const auto is_product = [&](const CornerProperty& corner) {
    return corner.texture && corner.offset == vec3(0) && (corner.multiplies || is_opaque(source));
  };
  const bool needs_blending = !std::ranges::all_of(corners, is_product);
  const SharedImage blended = needs_blending ? blended_image(first) : nullptr;
  const auto is_like_first = [&](const CornerProperty& corner) {
    return blend_terms(corner) == blend_terms(first);
  };
  if (needs_blending && !(blended && std::ranges::all_of(corners, is_like_first)))
    builder_.warn("a texture that is mixed with a gradient, or with many colours, is mixed only roughly");
  for (CornerProperty& corner : corners) {
    corner.color = blended ? vec3(1) : corner.scale * (corner.multiplies ? corner.color : vec3(1));
    corner.texture = first.texture;
  }
  if (first.alpha < 1 || (first.display_entry && first.display_entry->transmission > 0)) {
    builder_.warn("a transparent material under a texture is shown opaque");
    for (CornerProperty& corner : corners)
      corner = {.color = corner.color, .texture = corner.texture, .uv = corner.uv};
  }
  return blended ? blended : source.image;
}

void MaterialMaker::add_display_maps(const ModelPart& part, const DisplayProperties& display,
                                     Material& material) {
  using Kind = ImageConversion::Kind;
  const auto set_map = [&](MapSlot slot, uint32_t id, std::optional<ImageConversion> conversion) {
    const auto resource = part.textures.find(id);
    const SharedImage image = resource == part.textures.end() ? nullptr : texture(resource->second).image;
    material.map(slot) = material.map(MapSlot::base_color);
    material.map(slot).image = conversion ? builder_.images.converted(image, *conversion) : image;
  };
  const bool is_shared = display.metallic_texture == display.roughness_texture;
  if (display.is_specular) {
    set_map(MapSlot::specular_color, display.metallic_texture, {});
    set_map(MapSlot::roughness, display.roughness_texture,
            ImageConversion{Kind::glossiness, is_shared ? 3 : 0, 1 - material.roughness});
    material.roughness = 1;
  } else {
    set_map(MapSlot::metallic, display.metallic_texture, ImageConversion{Kind::grey, is_shared ? 1 : 0});
    set_map(MapSlot::roughness, display.roughness_texture, ImageConversion{Kind::grey, 0});
  }
}

uint32_t MaterialMaker::add(Material material) {
  std::vector<Material>& materials = builder_.model.materials;
  if (materials.size() >= limits::print_materials)
    throw Error("it has more than {} materials", limits::print_materials);
  materials.push_back(std::move(material));
  return uint32_t(materials.size() - 1);
}

uint32_t MaterialMaker::material_for(const ModelPart& part, const CornerProperty& property,
                                     const SharedImage& image) {
  const vec3 color = property.color;
  const std::string_view name = property.name ? std::string_view(*property.name) : std::string_view();
  const auto [known, is_new] = materials_.try_emplace({{color.x, color.y, color.z, property.alpha},
                                                       name,
                                                       property.display_entry,
                                                       property.texture,
                                                       image.get()});
  if (!is_new) return known->second;

  Material material = property.display_entry ? *property.display_entry : Material{.base_color = vec3(1)};
  if (!name.empty()) material.name = name;
  if (material.name.empty())
    material.name = image ? Path(property.texture->part).stem().string() : color_name(color);
  // Translucent materials take their colour from their attenuation.
  if (material.transmission == 0) {
    material.base_color *= color;
    material.alpha = property.alpha;
  }
  if (material.alpha < 1) material.alpha_mode = AlphaMode::blend;
  if (image) {
    (material.map(MapSlot::base_color) = property.texture->sampling).image = image;
    if (property.display && property.display->metallic_texture != absent)
      add_display_maps(part, *property.display, material);
  }
  return known->second = add(std::move(material));
}

Appearance MaterialMaker::of_triangle(const ModelPart& part, const Properties& properties) {
  std::optional<Corners> found = find_corners(part, properties);
  if (!found) return {};
  Corners& corners = *found;
  const SharedImage image = image_for(corners);
  Appearance appearance;
  for (int i = 0; i < 3; ++i) appearance.uvs[i] = corners[i].uv;
  if (!corners[0].is_from_palette || corners[0].color != corners[1].color ||
      corners[0].color != corners[2].color) {
    static const std::string name = "vertex_colors";
    for (int i = 0; i < 3; ++i) appearance.colors[i] = corners[i].color;
    corners[0].color = vec3(1);
    if (!image) corners[0].name = &name;
  }
  appearance.material = material_for(part, corners[0], image);
  return appearance;
}

uint32_t MaterialMaker::of_object(const ModelPart& part, const Properties& properties) {
  std::optional<Corners> corners = find_corners(part, properties);
  if (!corners) return absent;
  const SharedImage image = image_for(*corners);
  const CornerProperty& property = corners->front();
  const uint32_t index = material_for(part, property, image);
  if (!image) return index;
  // The whole object has the colour of one point of the texture.
  const auto [known, is_new] = point_materials_.try_emplace({index, property.uv.x, property.uv.y});
  if (!is_new) return known->second;
  Material material = builder_.model.materials[index];
  for (TextureMap& map : material.maps) {
    map.u_row = {0, 0, property.uv.x};
    map.v_row = {0, 0, property.uv.y};
  }
  return known->second = add(std::move(material));
}

uint32_t MaterialMaker::of_filament(uint32_t filament) {
  const auto& colors = package_.slicer.filaments;
  const std::optional<vec3> color = filament - 1 < colors.size() ? colors[filament - 1] : std::nullopt;
  if (!color) return absent;
  const auto [known, is_new] = filaments_.try_emplace(filament);
  if (is_new) known->second = add({.name = fmt::format("filament_{}", filament), .base_color = *color});
  return known->second;
}

}  // namespace raykiln::threemf
