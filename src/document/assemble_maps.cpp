#include <algorithm>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

/// A further map shows as it is, unless the material's section gives a value to multiply it by.
void set_image(const MapKey& key, std::shared_ptr<const TextureImage> image, const MaterialUsers& users,
               Material& material) {
  TextureMap& map = material.map(key.slot);
  // A picture in place of a model's own is made for the same coordinates.
  const bool keeps_placement = map.image && map.box_size == 0;
  if (!keeps_placement || !image)
    map = {.box_size = image && !users.have_uvs ? float(max_component(users.extents)) : 0};
  // Without its map, all of the surface would glow.
  if (!image && key.slot == MapSlot::emission) material.emission = vec3(0);
  map.image = std::move(image);
  if (!map.image || keeps_placement) return;
  if (const Setting* factor = find_setting(SectionKind::material, key.factor))
    factor->write(*factor, &material, Numbers{1});
  if (key.slot == MapSlot::alpha && material.alpha_mode == AlphaMode::opaque)
    material.alpha_mode = AlphaMode::blend;
  if (key.slot == MapSlot::base_color) material.phong.given = false;
}

void place_map(const Section& section, const MaterialUsers& users, TextureMap& map) {
  const auto settings = resolve<MapSettings>(section);
  const bool is_box = section.has("projection") ? settings.projection == MapProjection::box
                                                : section.has("size") || map.box_size > 0;
  if (is_box && map.box_size == 0)
    map = {.image = map.image, .box_size = float(max_component(users.extents))};
  if (!is_box || section.has("size")) map.box_size = is_box ? settings.size : 0;
  if (section.has("wrap")) map.wrap_u = map.wrap_v = settings.wrap;

  const float angle = glm::radians(settings.rotation), cosine = std::cos(angle), sine = std::sin(angle);
  // It turns about the middle of the texture coordinates, so that a picture which fits them still does.
  const vec3 middle(0, 0, 0.5f), u = map.u_row - middle, v = map.v_row - middle;
  map.u_row = (u * cosine - v * sine + middle) * settings.scale.x + vec3(0, 0, settings.offset.x);
  map.v_row = (u * sine + v * cosine + middle) * settings.scale.y + vec3(0, 0, settings.offset.y);
  map.normal_rotation += angle;
}

/// From the space of its keys to the mesh of its object, or else to the world.
dmat4 attach_decal(const Section& section, const DecalSettings& settings, Assembly& assembly, Decal& decal) {
  if (settings.model.empty()) {
    if (section.has("object")) section.fail("object", "it needs the object's model too");
    return dmat4(1);
  }
  const auto placed = std::ranges::find(assembly.models, settings.model, &PlacedModel::name);
  if (placed == assembly.models.end())
    section.fail("model", no_such("model", settings.model, names_of(assembly.models)));
  dmat4& parent = assembly.decals.back().parent = placed->transform;
  if (settings.object.empty()) return parent;

  const std::vector<Object>& objects = placed->model->objects;
  const auto own = std::ranges::find(objects, settings.object, &Object::name);
  // Splitting the model renames its objects, and the decal then lands on whichever lie there.
  if (own == objects.end()) {
    report_unmatched(section,
                     fmt::format("object = {}: {}", format_value(settings.object),
                                 no_such("object", settings.object, names_of(objects))),
                     assembly.scene);
    return parent;
  }
  decal.object = uint32_t(placed->first_object + (own - objects.begin()));
  parent = assembly.scene.objects[*decal.object].transform * inverse(own->transform);
  return inverse(own->transform);
}

}  // namespace

void assign_maps(const SceneDescription& description, const Section& section, SceneFiles& files,
                 const MaterialUsers& users, Material& material, Scene& scene) {
  if (description.owned_by(section.id).empty()) return;
  const auto section_of = [&](std::string_view key) {
    return description.find({SectionKind::map, std::string(key), section.id.name});
  };
  const auto file_of = [](const Section& map) { return resolve<MapSettings>(map).file; };

  if (const Section* set = section_of(map_set_key)) {
    for (const MapKey& key : map_keys_of_material())
      if (set->has("file") && material.map(key.slot).image) set_image(key, nullptr, users, material);
    if (!file_of(*set).empty()) {
      const auto loaded = load_for(*set, "file", [&] { return files.map_set(file_of(*set)); });
      // Sets of what is no metal have no map for that.
      if (!section.has("preset")) material.metallic = 0;
      // Each holds the whole set, which keeps that in the cache.
      for (const auto& [key, image] : loaded->maps)
        set_image(*find_map_key(key), {loaded, image.get()}, users, material);
    }
  }
  for (const MapKey& key : map_keys_of_material()) {
    const Section* given = section_of(key.key);
    if (!given || !given->has("file")) continue;
    const auto load = [&] { return files.texture(file_of(*given), key.use, given->get("invert", false)); };
    // A bump map takes the place of a normal map that is removed.
    const Section* bump = key.key == "normal_map" ? section_of("bump_map") : nullptr;
    if (bump && !file_of(*bump).empty() && file_of(*given).empty()) continue;
    set_image(key, file_of(*given).empty() ? nullptr : load_for(*given, "file", load), users, material);
  }

  for (TextureMap& map : material.maps)
    if (map.image && section_of(map_set_key)) place_map(*section_of(map_set_key), users, map);
  for (const MapKey& key : map_keys_of_material()) {
    const Section* given = section_of(key.key);
    if (given && material.map(key.slot).image)
      place_map(*given, users, material.map(key.slot));
    else if (given && !given->has("file"))
      report_unmatched(*given, "the material has no such map, so give its file", scene);
  }
}

void place_decals(const SceneDescription& description, SceneFiles& files, Assembly& assembly) {
  for (const Section* section : description.all(SectionKind::decal)) {
    const auto settings = resolve<DecalSettings>(*section);
    if (!section->has("image")) section->fail({}, "it needs an image");
    assembly.decals.push_back({section->id.name});
    Decal decal{.image = load_for(*section, "image",
                                  [&] { return files.texture(settings.image, TextureUse::decal, false); }),
                .opacity = settings.opacity,
                .roughness = settings.roughness,
                .metallic = settings.metallic};
    const dvec2 pixels = size_of(decal.image->tile(TextureImage::untiled));
    const CameraAxes axes = facing_axes(settings.direction, settings.rotation);
    const dvec3 across = axes.right * double(settings.size),
                down = -axes.up * (settings.size * pixels.y / pixels.x);
    const double depth = settings.depth > 0 ? settings.depth : settings.size / 2;
    const dmat4 box(dvec4(across, 0), dvec4(down, 0), dvec4(axes.forward * depth, 0),
                    dvec4(settings.position - (across + down) / 2.0, 1));
    decal.placement = attach_decal(*section, settings, assembly, decal) * box;
    assembly.decals.back().box = assembly.decals.back().parent * box;
    if (settings.visible) assembly.scene.decals.push_back(std::move(decal));
  }
}

}  // namespace raykiln
