#include "viewer/scene_actions.h"

#include "io/archive/archive_reader.h"
#include "io/archive/unpack.h"
#include "io/model_file.h"
#include "viewer/edit/light_edits.h"
#include "viewer/edit/material_edits.h"
#include "viewer/edit/selection.h"
#include "viewer/file_actions.h"

namespace raykiln::viewer {
namespace {

bool holds_only_maps(const Path& archive) {
  const std::string bytes = read_file(archive);
  UnpackedSize unpacked;
  bool has_maps = false;
  for (ArchiveReader reader(bytes, unpacked); reader.next();) {
    if (is_model_file(reader.name())) return false;
    has_maps = has_maps || !uses_of_map_file(reader.name()).empty();
  }
  return has_maps;
}

/// An HDR picture is an environment, unless its name says otherwise.
bool is_for_a_surface(const Path& file) {
  if (std::ranges::count(environment_extensions, lowercase_extension(file)) > 0)
    return !uses_of_map_file(file).empty();
  std::error_code missing;
  return is_picture_file(file) || is_directory(file, missing) ||
         (is_archive_file(file) && holds_only_maps(file));
}

void give_maps(App& app, const Picked& target, const std::vector<Path>& files) {
  const std::string material = make_material_own(app.workspace, target.item, target.material);
  set_maps(app.workspace, material, files);
  app.select(target.item, material);
}

void take_pictures(App& app, const std::vector<Path>& files, const std::optional<Picked>& target) {
  const bool is_plain_picture =
      files.size() == 1 && is_picture_file(files[0]) && uses_of_map_file(files[0]).empty();
  if (target && is_plain_picture)
    app.dropped_picture = {files[0], *target};
  else if (target)
    give_maps(app, *target, files);
  else if (files.size() == 1 && is_picture_file(files[0]))
    set_background(app, files[0].string());
  else
    throw Error("drop a set of maps on an object");
}

void give_profile(App& app, const Path& file) {
  const PlacedLight* selected =
      app.selection.item ? find_light(app.workspace.assembly(), *app.selection.item) : nullptr;
  const bool suits =
      selected && (selected->light.type == LightType::point || selected->light.type == LightType::spot);
  const SectionId light =
      suits ? selected->section : add_light(app.workspace, app.walls, LightType::point, app.selection.item);
  app.workspace.edit(light).set("ies", file);
  app.select(light);
}

}  // namespace

void drop_files(App& app, const std::vector<Path>& files, std::optional<vec2> place) {
  const bool has_scene = app.workspace.has_scene();
  if (has_scene && files.size() == 1 && lowercase_extension(files[0]) == ".ies")
    return give_profile(app, files[0]);
  // A set's folder also holds previews and the like, while a model's holds its textures.
  const auto opens = [](const Path& file) {
    return !is_for_a_surface(file) && (is_model_file(file) || lowercase_extension(file) == ".toml");
  };
  if (!has_scene || std::ranges::any_of(files, opens) || std::ranges::none_of(files, is_for_a_surface))
    return open_files(app, files);
  if (place) {
    app.pick_request = {
        *place, [&app, files](const std::optional<Picked>& target) { take_pictures(app, files, target); }};
    return;
  }
  if (edited_material(app).empty()) throw Error("drop a picture on an object, or select one first");
  give_maps(app, {.item = *app.selection.item, .material = edited_material(app)}, files);
}

void give_material(App& app, const DraggedMaterial& material, const SectionId& item,
                   const std::string& replaced) {
  std::string name = material.name;
  if (material.is_preset)
    name = assign_preset(app.workspace, item, material.name, replaced);
  else
    assign_material(app.workspace, item, name, replaced);
  app.select(item.kind == SectionKind::material ? SectionId{SectionKind::material, name} : item, name);
  app.selection.keeps_tab = true;
}

void drop_material(App& app, const DraggedMaterial& dragged, vec2 place) {
  app.pick_request = {place, [&app, dragged](const std::optional<Picked>& target) {
                        if (target) give_material(app, dragged, target->item, target->material);
                      }};
}

void use_picture(App& app, const DroppedPicture& picture, PictureRole role) {
  if (role == PictureRole::texture) give_maps(app, picture.target, {picture.file});
  if (role == PictureRole::decal) app.select(add_decal(app.workspace, picture.file, picture.target.point));
  if (role == PictureRole::background) set_background(app, picture.file.string());
}

void ask_for_decal(App& app) {
  ask_for_file(app, "Choose the decal's picture", picture_extensions, [&app](const Path& file) {
    app.click_action = {"Click where the decal goes", [&app, file](const Picked& target) {
                          app.select(add_decal(app.workspace, file, target.point));
                        }};
  });
}

void ask_for_background(App& app) {
  ask_for_file(app, "Choose a photograph", picture_extensions,
               [&app](const Path& file) { set_background(app, file.string()); });
}

void ask_for_profile(App& app) {
  ask_for_file(app, "Choose a light's profile", {".ies"},
               [&app](const Path& file) { give_profile(app, file); });
}

void begin_placing_decal(App& app, const SectionId& decal) {
  app.click_action = {"Click or drag where the decal goes",
                      [&app, decal](const Picked& target) {
                        if (app.workspace.description().find(decal))
                          place_decal(app.workspace, decal, target.point);
                      },
                      true};
}

void begin_placing_highlight(App& app, const SectionId& light) {
  app.click_action = {
      "Click or drag where the highlight should be",
      [&app, light](const Picked& target) { place_highlight(app.workspace, light, target.point); }, true};
}

void focus_on(App& app, const Picked& picked) {
  Camera camera = app.scene().camera;
  camera.focus = picked.depth;
  app.workspace.move_camera(camera);
  app.notices.info(
      fmt::format("Focused at {:.4g}{}", picked.depth,
                  camera.aperture > 0 ? "" : "; the Camera tab's depth of field blurs the rest"));
}

void set_background(App& app, const std::optional<Value>& background) {
  if (app.scene().film.transparent) app.workspace.edit({SectionKind::film}).values.erase("transparent");
  Section& environment = app.workspace.edit({SectionKind::environment});
  environment.values.erase("background");
  if (background) environment.set("background", *background);
}

std::string edited_material(const App& app) {
  const Words names =
      app.selection.item ? materials_of(app.workspace.assembly(), *app.selection.item) : Words();
  return names.empty()                                           ? ""
         : std::ranges::count(names, app.selection.material) > 0 ? app.selection.material
                                                                 : names[0];
}

std::string replaced_material(const App& app) {
  return app.selection.item && app.selection.item->kind == SectionKind::object ? edited_material(app) : "";
}

}  // namespace raykiln::viewer
