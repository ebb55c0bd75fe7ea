#include "viewer/edit/model_edits.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "document/settings.h"
#include "scene/framing.h"
#include "scene/transforms.h"
#include "viewer/edit/navigation.h"
#include "viewer/edit/selection.h"

namespace raykiln::viewer {
namespace {

constexpr dvec3 downwards(0, -1, 0);

/// The visible objects of the models that are, or are not, the item's.
std::vector<Object> objects_by_item(const Assembly& assembly, const SectionId& item, bool are_its) {
  const std::vector<size_t> own = objects_of(assembly, item);
  std::vector<Object> objects;
  for (size_t i = 0; i < assembly.scene.objects.size(); ++i)
    if (i != assembly.ground && assembly.scene.objects[i].visible &&
        std::ranges::binary_search(own, i) == are_its)
      objects.push_back(assembly.scene.objects[i]);
  return posed_objects(std::move(objects));
}

/// A ground that follows the lowest point may be following the item itself.
double floor_height(const Workspace& workspace, const SectionId& item) {
  const Section& ground = workspace.description().get({SectionKind::ground});
  // The gap keeps an underside from lying in the ground's plane.
  if (workspace.assembly().ground && ground.has("height"))
    return ground.get<double>("height") + 1e-4 * workspace.scene_radius();
  return lowest_point(objects_by_item(workspace.assembly(), item, false));
}

template <class Visit>
void for_each_vertex(const std::vector<Object>& objects, const Visit& visit) {
  for (const Object& object : objects)
    for (const vec3 position : object.mesh->positions) visit(transform_point(object.transform, position));
}

/// A side that an item could stand on.
struct Base {
  dvec3 down;
  double reach = -HUGE_VAL;  ///< Of its lowest point, along `down` from the pivot.
  double merit = 0;
};

/// Its merit is the area of the box around the points that would touch the floor.
Base measure_base(const std::vector<Object>& objects, const Placement& placement, const glm::dmat3& axes,
                  int axis, double sign) {
  Base base{axes[axis] * sign};
  for_each_vertex(objects, [&](dvec3 point) {
    base.reach = std::max(base.reach, dot(point - placement.pivot, base.down));
  });
  const double slack = 1e-3 * length(visible_bounds(objects).size());
  WorldBox contact;
  for_each_vertex(objects, [&](dvec3 point) {
    if (dot(point - placement.pivot, base.down) >= base.reach - slack)
      contact.grow((point - placement.pivot) * axes);
  });
  // Nearly all files have Y or Z up.
  const double prior = axis > 0 && sign < 0 ? 8 : 1;
  base.merit = prior * (contact.size()[(axis + 1) % 3] + slack) * (contact.size()[(axis + 2) % 3] + slack);
  return base;
}

Placement required_placement(const Workspace& workspace, const SectionId& item) {
  const auto placement = placement_of(workspace.assembly(), workspace.description(), item);
  if (!placement) throw Error("select a model or an object first");
  return *placement;
}

SectionId add_copy(Workspace& workspace, const Section& original, const std::string& name) {
  Section copy = original;
  copy.id = free_id(workspace, {original.id.kind, name});
  copy.origin = {};
  copy.values.erase("name");
  workspace.edit(copy.id) = copy;
  return copy.id;
}

/// It may be a model's own, of which its section holds only the changes.
Section whole_light(const Workspace& workspace, const PlacedLight& placed) {
  Section section{placed.section, workspace.description().get(placed.section).values};
  for (const Setting& setting : settings_of(SectionKind::light))
    if (setting.read &&
        (setting.key == "type" || read_setting(setting, placed.light) != read_setting(setting, Light())))
      section.set(std::string(setting.key), read_setting(setting, placed.light));
  return section;
}

}  // namespace

SectionId free_id(const Workspace& workspace, const SectionId& wanted) {
  SectionId id = wanted;
  for (int count = 2; workspace.description().find(id) || find_light(workspace.assembly(), id); ++count)
    id.name = fmt::format("{}_{}", wanted.name, count);
  return id;
}

SectionId add_shape(Workspace& workspace, BasicShape shape) {
  const std::vector<Object> objects = framed_objects(objects_by_item(workspace.assembly(), {}, false));
  const WorldBox bounds =
      objects.empty() ? WorldBox{dvec3(-0.5, 0, -0.5), dvec3(0.5, 1, 0.5)} : visible_bounds(objects);
  const double size = std::max(max_component(bounds.size()), 1e-9);
  const CameraAxes view = camera_axes(workspace.scene().camera);
  dvec3 position(bounds.centre().x, floor_height(workspace, {}), bounds.centre().z);

  const std::string kind(find_setting(SectionKind::model, "shape")->form.choices[size_t(shape)]);
  Section section{{SectionKind::model}};
  section.set("shape", kind);
  if (shape == BasicShape::plane || shape == BasicShape::backdrop) {
    position.y -= 5e-5 * size;
    section.set("scale", float((shape == BasicShape::plane ? 4 : 10) * size));
    if (shape == BasicShape::backdrop)
      section.set("rotation", dvec3(0, std::round(glm::degrees(std::atan2(-view.right.z, view.right.x))), 0));
  } else {
    if (!objects.empty())
      position += view.right * dvec3(1, 0, 1) * (dot(abs(view.right), bounds.size()) / 2 + 0.35 * size);
    section.set("scale", float(0.4 * size));
  }
  section.set("position", position);
  const bool is_first = workspace.assembly().models.empty();
  SectionId id = add_copy(workspace, section, kind);
  if (is_first) workspace.document().change().clear_camera_placement();
  return id;
}

SectionId duplicate(Workspace& workspace, const SectionId& item) {
  const SceneDescription before = workspace.description();
  const dvec3 right = camera_axes(workspace.scene().camera).right;
  if (const PlacedLight* light = find_light(workspace.assembly(), item);
      light && item.kind == SectionKind::light) {
    Section copy = whole_light(workspace, *light);
    copy.set("position", light->light.position + right * (0.5 * workspace.scene_radius()));
    return add_copy(workspace, copy, item.name);
  }
  if (item.kind == SectionKind::decal) return add_copy(workspace, before.get(item), item.name);

  const bool is_object = item.kind == SectionKind::object;
  const SectionId model{SectionKind::model, is_object ? item.owner : item.name};
  const WorldBox bounds = visible_bounds(objects_by_item(workspace.assembly(), item, true));
  Section copy = before.get(model);
  if (is_object) copy.set("part", item.name);
  if (!bounds.empty())
    copy.set("position", copy.get("position", dvec3(0)) +
                             right * dvec3(1, 0, 1) * (1.1 * dot(abs(right), bounds.size())));
  SectionId id = add_copy(workspace, copy, item.name);

  for (const Section* object : before.owned_by(model))
    if (!is_object || object->id == item)
      workspace.document().change().edit({SectionKind::object, object->id.name, id.name}).values =
          object->values;
  for (const Section* decal : before.all(SectionKind::decal))
    if (decal->get<std::string>("model") == model.name &&
        (!is_object || decal->get<std::string>("object") == item.name))
      workspace.edit(add_copy(workspace, *decal, decal->id.name)).set("model", id.name);
  return id;
}

void remove_item(Workspace& workspace, const SectionId& item) {
  workspace.edit(item);
  SceneDescription& description = workspace.document().change();
  description.remove(item);
  if (item.kind == SectionKind::model)
    description.remove_if([&](const Section& section) {
      return section.id.kind == SectionKind::decal && section.get<std::string>("model") == item.name;
    });
}

void drop_to_ground(Workspace& workspace, const SectionId& item) {
  const double height =
      lowest_point(objects_by_item(workspace.assembly(), item, true)) - floor_height(workspace, item);
  const Section moved = moved_by(required_placement(workspace, item), downwards * height);
  workspace.edit(item) = moved;
}

void stand_upright(Workspace& workspace, const SectionId& item) {
  Placement placement = required_placement(workspace, item);
  const std::vector<Object> objects = objects_by_item(workspace.assembly(), item, true);
  if (objects.empty()) return;
  glm::dmat3 axes(placement.scale_axes[0], placement.scale_axes[1], placement.scale_axes[2]);
  std::vector<Base> bases;
  for (const int axis : {1, 2, 0})
    for (const double sign : {-1, 1}) bases.push_back(measure_base(objects, placement, axes, axis, sign));
  // Rounding must not change the order from one press to the next.
  std::ranges::stable_sort(bases, std::greater(),
                           [](const Base& base) { return std::round(8 * std::log(base.merit)); });
  const auto present =
      std::ranges::find_if(bases, [](const Base& base) { return dot(base.down, downwards) > 1 - 1e-9; });
  // An item that was never turned has not been offered the likeliest yet.
  const bool takes_next =
      present < bases.end() - 1 && (present == bases.begin() || placement.section.has("rotation"));
  const Base& base = takes_next ? present[1] : bases[0];

  const dvec3 across = cross(base.down, downwards);
  placement.section = turned_by(placement, length(across) > 1e-9 ? normalize(across) : dvec3(1, 0, 0),
                                std::atan2(length(across), dot(base.down, downwards)));
  const bool is_alone =
      objects_by_item(workspace.assembly(), item, false).empty() && !workspace.assembly().ground;
  const double floor = is_alone ? lowest_point(objects) : floor_height(workspace, item);
  workspace.edit(item) = moved_by(placement, downwards * (placement.pivot.y - base.reach - floor));
}

SectionId add_decal(Workspace& workspace, const Path& image, const SurfacePoint& point) {
  Section section{{SectionKind::decal}};
  section.set("image", image);
  SectionId id = add_copy(workspace, section, image.stem().string());
  place_decal(workspace, id, point);
  return id;
}

void place_decal(Workspace& workspace, const SectionId& decal, const SurfacePoint& posed) {
  const SurfacePoint point{posed.object, posed.position + posed.rest_shift, posed.normal + posed.rest_turn};
  const Assembly& assembly = workspace.assembly();
  const SectionId owner = assembly.section_of_object(point.object);
  const Object& object = assembly.scene.objects[point.object];
  const auto scale_of = [](const dmat4& transform) { return std::cbrt(std::abs(determinant(transform))); };
  Section& section = workspace.edit(decal);
  dmat4 parent(1);
  WorldBox bounds = assembly.scene.bounds;
  section.values.erase("model");
  section.values.erase("object");
  if (const PlacedModel* placed = find_model(assembly, owner.owner);
      placed && owner.kind == SectionKind::object) {
    parent =
        object.transform * inverse(placed->model->objects[point.object - placed->first_object].transform);
    bounds = object_bounds(object);
    section.set("model", owner.owner);
    section.set("object", owner.name);
  }

  const dmat4 to_own = inverse(parent);
  const dvec3 direction = normalize(transform_vector(to_own, -point.normal));
  // On a level surface, upright is as the camera sees it.
  const CameraAxes view = camera_axes(workspace.scene().camera), own = facing_axes(direction, 0);
  const dvec3 right = std::abs(point.normal.y) > 0.9 ? view.right : facing_axes(-point.normal, 0).right,
              own_right = transform_vector(to_own, right);
  const PlacedDecal* earlier = find_decal(assembly, decal);
  const double width = earlier ? section.get("size", 1.0) * scale_of(earlier->parent)
                       : bounds.empty()
                           ? 1
                           : 0.55 * std::min(dot(abs(right), bounds.size()),
                                             dot(abs(cross(point.normal, right)), bounds.size()));
  section.set("position", transform_point(to_own, point.position));
  section.set("direction", vec3(direction));
  section.set("size", float(width / scale_of(parent)));
  section.set("rotation",
              std::round(glm::degrees(std::atan2(dot(own_right, own.up), dot(own_right, own.right)))) + 0.0);
}

}  // namespace raykiln::viewer
