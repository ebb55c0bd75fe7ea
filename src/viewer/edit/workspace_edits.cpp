// The edits that take more than setting a key.
#include <algorithm>
#include <cmath>

#include "document/settings.h"
#include "io/model_file.h"
#include "scene/framing.h"
#include "viewer/edit/selection.h"
#include "viewer/edit/workspace.h"

namespace raykiln::viewer {

Section& Workspace::edit(const SectionId& id) {
  if (id.kind == SectionKind::model || id.kind == SectionKind::object) fix_camera();
  // Otherwise the exposure would undo a change of the light.
  const bool may_change_light = id.kind == SectionKind::light || id.kind == SectionKind::material;
  if (may_change_light && scene().film.exposure != 0 &&
      !description().get({SectionKind::film}).has("exposure"))
    document_.change().edit({SectionKind::film}).set("exposure", scene().film.exposure);
  // Otherwise the ground would follow an object that is lifted off it.
  if (id.kind == SectionKind::object && assembly_.ground &&
      !description().get({SectionKind::ground}).has("height"))
    document_.change()
        .edit({SectionKind::ground})
        .set("height", scene().objects[*assembly_.ground].transform[3].y);
  return document_.change().edit(id);
}

void Workspace::fix_camera() {
  // A camera that rides on an animated node would be left behind.
  if (scene().camera.place == no_node) describe_camera(scene().camera);
}

const Section& Workspace::describe_camera(const Camera& camera) {
  Section& section = document_.change().edit({SectionKind::camera});
  for (const Setting& setting : settings_of(SectionKind::camera)) {
    if (!setting.read) continue;
    const Value value = read_setting(setting, camera);
    if (setting.key == "position" || setting.key == "target" || section.has(setting.key) ||
        value != read_setting(setting, Camera()) || value != read_setting(setting, scene().camera))
      section.set(std::string(setting.key), value);
  }
  return section;
}

void Workspace::move_camera(const Camera& camera) {
  const bool was_assembled = description() == assembled_;
  const Section& section = describe_camera(camera);
  if (was_assembled) assembled_.edit({SectionKind::camera}) = section;
  if (camera != scene().camera) ++revision_;
  assembly_.scene.camera = camera;
}

void Workspace::add_file(const Path& file) {
  SceneDescription& changed = document_.change();
  if (is_kernel_file(file)) {
    choose_kernel("file", file.string());
    return;
  }
  if (is_model_file(file) && !scene().objects.empty()) fix_camera();
  add_input(file, changed);
}

void Workspace::choose_kernel(const std::string& key, const std::string& value) {
  SceneDescription& changed = document_.change();
  if (changed.get({SectionKind::kernel}).get<std::string>(key) == value) {
    // To name the scene's own kernel is to consent to it.
    changed.edit({SectionKind::kernel}).set(key, value);
    has_new_trust_ = !scene().kernel.scene_without_consent.empty();
    return;
  }
  changed.remove_if([](const Section& section) { return section.id.kind >= SectionKind::kernel; });
  changed.edit({SectionKind::kernel}).set(key, value);
}

SectionId Workspace::add_light(LightType type) {
  SceneDescription& changed = document_.change();
  // The default environment would go dark with the first light.
  if (assembly_.lights.empty() && changed.get({SectionKind::environment}).values.empty())
    changed.edit({SectionKind::environment}).set("intensity", 1);

  const Camera& camera = scene().camera;
  const CameraAxes axes = camera_axes(camera);
  const double reach = std::min(distance(camera.position, camera.target) / 4, scene_radius());
  const dvec3 away = normalize(axes.up - 0.6 * axes.right - 0.6 * axes.forward);
  const std::string kind(find_setting(SectionKind::light, "type")->form.choices[size_t(type)]);
  SectionId id{SectionKind::light, kind};
  const auto is_taken = [&](const PlacedLight& other) { return other.section == id; };
  for (int count = 2;
       changed.find(id) || std::any_of(assembly_.lights.begin(), assembly_.lights.end(), is_taken);)
    id.name = fmt::format("{}_{}", kind, count++);

  Section& light = edit(id);
  light.set("type", kind);
  if (type != LightType::sun) light.set("position", camera.target + away * reach);
  if (type != LightType::point) light.set("direction", vec3(-away));
  if (type == LightType::rect) light.set("size", vec2(float(reach / 2)));
  const double intensity = type == LightType::sun ? 3 : type == LightType::rect ? 12 : 3 * reach * reach;
  light.set("intensity", float(intensity * std::exp2(-scene().film.exposure)));
  return id;
}

void Workspace::save_view() {
  const Camera& camera = scene().camera;
  Section& view = document_.change().add(SectionKind::view, "view");
  for (const Setting& setting : settings_of(SectionKind::view)) {
    if (!setting.read) continue;
    const Value value = read_setting(setting, camera);
    if (setting.key == "position" || setting.key == "target" || value != read_setting(setting, Camera()))
      view.set(std::string(setting.key), value);
  }
}

void Workspace::choose_camera(size_t index) {
  const Camera camera = scene().cameras.at(index);
  Section& section = document_.change().edit({SectionKind::camera});
  if (camera.place != no_node) {
    section.values.clear();
    return section.set("name", camera.name);
  }
  section.values.erase("name");
  move_camera(camera);
}

void Workspace::frame(const std::optional<SectionId>& item) {
  Camera camera = scene().camera;
  if (const PlacedLight* placed = item ? find_light(assembly_, *item) : nullptr) {
    if (placed->light.type == LightType::sun) return;
    camera.position += placed->light.position - camera.target;
    camera.target = placed->light.position;
    return move_camera(camera);
  }
  std::vector<Object> objects;
  if (item && item->kind != SectionKind::ground)
    for (const size_t index : objects_of(assembly_, *item))
      if (index != assembly_.ground) objects.emplace_back(scene().objects[index]).visible = true;
  if (objects.empty())
    for (size_t i = 0; i < scene().objects.size(); ++i)
      if (i != assembly_.ground && scene().objects[i].visible) objects.push_back(scene().objects[i]);
  if (objects.empty()) return;
  objects = posed_objects(std::move(objects));
  move_camera(fit_camera(camera, objects, double(scene().render.size.x) / scene().render.size.y));
}

bool Workspace::is_visible(const SectionId& item) const {
  if (item.kind != SectionKind::object) return description().get(item).get("visible", true);
  const std::vector<size_t> objects = objects_of(assembly_, item);
  return description().get(item).get("visible", objects.empty() || scene().objects[objects[0]].visible);
}

void Workspace::set_visible(const SectionId& item, bool is_shown) { edit(item).set("visible", is_shown); }

}  // namespace raykiln::viewer
