// The edits that take more than setting a key.
#include <algorithm>
#include <cmath>

#include "document/settings.h"
#include "io/model_file.h"
#include "scene/framing.h"
#include "scene/transforms.h"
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
  if (id.kind == SectionKind::map) document_.change().edit({SectionKind::material, id.owner});
  return document_.change().edit(id);
}

void Workspace::set(const SectionId& id, const std::string& key, const Value& value) {
  if (key == "focal_length") fix_camera();
  Section& section = edit(id);
  section.values.erase(std::string(alternative_key(id.kind, key)));
  section.set(key, value);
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
    // A focal length or an f-stop stays as it was given, while it still holds.
    const std::string alternative(alternative_key(SectionKind::camera, setting.key));
    if (section.has(alternative) && value == read_setting(setting, scene().camera)) continue;
    section.values.erase(alternative);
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
  if (objects.empty()) objects = framed_objects(scene().objects);
  if (assembly_.models.empty() || visible_bounds(objects).empty()) return;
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
