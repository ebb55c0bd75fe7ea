#include "viewer/edit/selection.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "document/settings.h"
#include "scene/transforms.h"
#include "viewer/edit/navigation.h"

namespace raykiln::viewer {
namespace {

dmat4 turn_and_scale(const Section& section) {
  return compose_transform(dvec3(0), section.get("rotation", dvec3(0)), section.get("scale", dvec3(1)));
}

/// The inverse of compose_transform's turn.
dvec3 angles_of(const dmat4& turn) {
  const double level = std::hypot(turn[0].x, turn[0].y), y = std::atan2(-turn[0].z, level);
  const dvec3 angles = level > 1e-9
                           ? dvec3(std::atan2(turn[1].z, turn[2].z), y, std::atan2(turn[0].y, turn[0].x))
                           : dvec3(std::atan2(-turn[2].y, turn[1].y), y, 0);
  return round(glm::degrees(angles) * 1e6) / 1e6 + 0.0;
}

/// A model turns and grows about its origin, so that has to move for the pivot to stay.
Section about_pivot(const Placement& placement, Section changed) {
  if (placement.item.kind != SectionKind::model) return changed;
  const dvec3 arm = placement.pivot - placement.section.get("position", dvec3(0));
  const dmat4 change = turn_and_scale(changed) * inverse(turn_and_scale(placement.section));
  changed.set("position", placement.pivot - transform_vector(change, arm));
  return changed;
}

}  // namespace

const PlacedModel* find_model(const Assembly& assembly, const std::string& name) {
  for (const PlacedModel& placed : assembly.models)
    if (placed.name == name) return &placed;
  return nullptr;
}

const PlacedLight* find_light(const Assembly& assembly, const SectionId& item) {
  for (const PlacedLight& placed : assembly.lights)
    if (placed.section == item) return &placed;
  return nullptr;
}

const Material* find_material(const Scene& scene, const std::string& name) {
  for (const Material& material : scene.materials)
    if (material.name == name) return &material;
  return nullptr;
}

const Material* find_material(const Assembly& assembly, const std::string& name) {
  if (const Material* used = find_material(assembly.scene, name)) return used;
  const auto spare = std::ranges::find(assembly.spare_materials, name, &Material::name);
  return spare == assembly.spare_materials.end() ? nullptr : &*spare;
}

const PlacedDecal* find_decal(const Assembly& assembly, const SectionId& item) {
  const auto found = std::ranges::find(assembly.decals, item.name, &PlacedDecal::name);
  return item.kind != SectionKind::decal || found == assembly.decals.end() ? nullptr : &*found;
}

bool is_in_scene(const Assembly& assembly, const SectionId& item) {
  if (item.kind == SectionKind::material) return find_material(assembly, item.name);
  return find_light(assembly, item) || find_decal(assembly, item) || !objects_of(assembly, item).empty();
}

std::vector<size_t> objects_of(const Assembly& assembly, const SectionId& item) {
  const Scene& scene = assembly.scene;
  std::vector<size_t> indices;
  if (item.kind == SectionKind::ground && assembly.ground) indices.push_back(*assembly.ground);
  if (item.kind == SectionKind::material) {
    const auto is_it = [&](uint32_t material) { return scene.materials[material].name == item.name; };
    for (size_t i = 0; i < scene.objects.size(); ++i)
      if (std::any_of(scene.objects[i].materials.begin(), scene.objects[i].materials.end(), is_it))
        indices.push_back(i);
  }
  const bool is_model = item.kind == SectionKind::model;
  const PlacedModel* placed = find_model(assembly, is_model ? item.name : item.owner);
  if (!placed || !(is_model || item.kind == SectionKind::object)) return indices;
  for (size_t i = placed->first_object; i < placed->first_object + placed->model->objects.size(); ++i)
    if (is_model || scene.objects[i].name == item.name) indices.push_back(i);
  return indices;
}

SelectionMask selection_mask_of(const Assembly& assembly, const SectionId& item) {
  SelectionMask mask{item.kind == SectionKind::material};
  if (mask.of_materials) {
    for (const Material& material : assembly.scene.materials)
      mask.flags.push_back(material.name == item.name);
    return mask;
  }
  for (const size_t index : objects_of(assembly, item)) {
    mask.flags.resize(assembly.scene.objects.size());
    mask.flags[index] = 1;
  }
  return mask;
}

std::optional<Placement> placement_of(const Assembly& assembly, const SceneDescription& description,
                                      const SectionId& item) {
  Placement placement{.item = item,
                      .section = description.find(item) ? description.get(item) : Section{item}};
  if (item.kind == SectionKind::light) {
    const PlacedLight* placed = find_light(assembly, item);
    if (!placed) return std::nullopt;
    const Light& light = placed->light;
    placement.can_move = light.type != LightType::sun;
    placement.can_turn = light.type != LightType::point;
    placement.can_scale = false;
    placement.position = light.position;
    placement.direction = light.direction;
    placement.pivot = placement.can_move ? light.position : assembly.scene.camera.target;
    return placement;
  }
  if (const PlacedDecal* decal = find_decal(assembly, item)) {
    const auto settings = resolve<DecalSettings>(placement.section);
    placement.parent = decal->parent;
    placement.position = settings.position;
    placement.direction = settings.direction;
    placement.pivot = transform_point(decal->parent, settings.position);
    placement.can_scale = false;
    return placement;
  }
  if (item.kind != SectionKind::model && item.kind != SectionKind::object) return std::nullopt;
  WorldBox bounds;
  for (const size_t index : objects_of(assembly, item))
    bounds.grow(object_bounds(assembly.scene.objects[index]));
  if (bounds.empty()) return std::nullopt;
  placement.pivot = bounds.centre();
  if (item.kind == SectionKind::object) placement.parent = find_model(assembly, item.owner)->transform;
  const dmat4 own = placement.parent * turn_and_scale(placement.section);
  for (int axis = 0; axis < 3; ++axis) placement.scale_axes[axis] = normalize(dvec3(own[axis]));
  return placement;
}

Section moved_by(const Placement& placement, dvec3 shift) {
  Section section = placement.section;
  const char* key = placement.item.kind == SectionKind::object ? "offset" : "position";
  section.set(key, section.get(key, placement.position) + transform_vector(inverse(placement.parent), shift));
  return section;
}

Section turned_by(const Placement& placement, dvec3 axis, double radians) {
  Section section = placement.section;
  const dvec3 own_axis = normalize(transform_vector(inverse(placement.parent), axis));
  const double own_radians = determinant(placement.parent) < 0 ? -radians : radians;
  if (placement.item.kind == SectionKind::light || placement.item.kind == SectionKind::decal) {
    section.set("direction", vec3(turned(placement.direction, own_axis, own_radians)));
    return section;
  }
  dmat4 turn = compose_transform(dvec3(0), section.get("rotation", dvec3(0)), dvec3(1));
  for (int i = 0; i < 3; ++i) turn[i] = dvec4(turned(turn[i], own_axis, own_radians), 0);
  section.set("rotation", angles_of(turn));
  return about_pivot(placement, std::move(section));
}

Section scaled_by(const Placement& placement, dvec3 factors) {
  Section section = placement.section;
  section.set("scale", section.get("scale", dvec3(1)) * factors);
  return about_pivot(placement, std::move(section));
}

}  // namespace raykiln::viewer
