#include "viewer/edit/material_edits.h"
#include "viewer/file_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/swatches.h"

namespace raykiln::viewer::ui {
namespace {

std::string map_label(std::string_view key) {
  return setting_label(key.substr(0, key.size() - std::string_view("_map").size()));
}

void ask_for_map(App& app, const std::string& material, std::string_view key) {
  if (key == map_set_key)
    return ask_for_file(
        app, "Choose a set of maps: an archive, or a folder", {".zip", ".7z", ".rar", ".tar", ".tgz", ".gz"},
        [&app, material](const Path& place) { set_map(app.workspace, material, map_set_key, place); }, true);
  ask_for_file(app, map_label(key) + ": choose a picture", picture_extensions,
               [&app, material, key](const Path& file) {
                 const std::vector<MapFile> uses = uses_of_map_file(file);
                 set_map(app.workspace, material, key, file,
                         !uses.empty() && uses[0].key == key && uses[0].is_inverted);
               });
}

void edit_placement(App& app, const SectionId& id, const TextureMap& map) {
  MapSettings settings{.projection = map.box_size > 0 ? MapProjection::box : MapProjection::uv,
                       .size = map.box_size,
                       .wrap = map.wrap_u};
  SectionEditor editor(app, id, &settings);
  editor.edit({"projection", map.box_size > 0 ? "size" : "scale", "rotation", "offset"});
  if (id.name == map_set_key) return;
  editor.edit({"wrap"});
  if (app.workspace.description().get(id).has("file")) editor.edit({"invert"});
}

/// Returns whether it is unfolded.
bool map_row(App& app, const Material& material, const MapKey& key) {
  const float side = ImGui::GetFrameHeight(), gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const Path file = app.workspace.description()
                        .get({SectionKind::map, std::string(key.key), material.name})
                        .get<Path>("file");
  bool& is_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("open"));
  ImGui::Image(im(app.thumbnails.of_map(material.map(key.slot).image)), {side, side});
  ImGui::SameLine(0, gap);
  if (lit_button((map_label(key.key) + "###map").c_str(), is_open,
                 {ImGui::GetContentRegionAvail().x - scaled(74) - side - 2 * gap, 0}))
    is_open = !is_open;
  tooltip((file.empty() ? "" : file.filename().string() + "\n") + "Click to scale and turn this map alone.");
  ImGui::SameLine(0, gap);
  if (ImGui::Button("Replace…", {scaled(74), 0})) ask_for_map(app, material.name, key.key);
  ImGui::SameLine(0, gap);
  if (ImGui::Button("×", {side, 0})) set_map(app.workspace, material.name, key.key, {});
  tooltip("Remove");
  return is_open;
}

void offer_maps(App& app, const Material& material) {
  const auto pressed = button_row({"Add a map…", "Add a set…"});
  if (pressed == 1u) ask_for_map(app, material.name, map_set_key);
  if (pressed == 0u) ImGui::OpenPopup("maps");
  if (!ImGui::BeginPopup("maps")) return;
  for (const MapKey& key : map_keys_of_material())
    if (!material.map(key.slot).image && ImGui::MenuItem(map_label(key.key).c_str()))
      ask_for_map(app, material.name, key.key);
  ImGui::EndPopup();
}

}  // namespace

void edit_maps(App& app, const Material& material) {
  const auto id_of = [&](std::string_view key) {
    return SectionId{SectionKind::map, std::string(key), material.name};
  };
  const bool has_bump = app.workspace.description().find(id_of("bump_map")) &&
                        !app.workspace.description().find(id_of("normal_map"));
  const TextureMap* first = nullptr;
  for (const MapKey& key : map_keys_of_material()) {
    if (!material.map(key.slot).image ||
        (key.slot == MapSlot::normal && has_bump != (key.use == TextureUse::bump)))
      continue;
    if (!first) first = &material.map(key.slot);
    ImGui::PushID(&key);
    if (map_row(app, material, key)) {
      ImGui::Indent(scaled(12));
      edit_placement(app, id_of(key.key), material.map(key.slot));
      ImGui::Unindent(scaled(12));
    }
    ImGui::PopID();
  }
  offer_maps(app, material);
  if (first) edit_placement(app, id_of(map_set_key), *first);
}

}  // namespace raykiln::viewer::ui
