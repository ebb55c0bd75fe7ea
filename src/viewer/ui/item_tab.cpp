#include "viewer/edit/selection.h"
#include "viewer/file_actions.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/commands.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void edit_transform(App& app, const SectionId& item) {
  ObjectSettings object;
  ModelSettings model;
  if (item.kind == SectionKind::object)
    SectionEditor(app, item, &object).edit({"offset", "rotation", "scale"});
  else
    SectionEditor(app, item, &model).edit({"position", "rotation", "scale", "up"});
  command_row(app, {"Stand upright", "Drop to ground", "Duplicate"});
}

/// An object shows its model's, since one click in the picture selects an object.
void edit_mesh(App& app, const PlacedModel& placed) {
  const SectionId id{SectionKind::model, placed.name};
  ModelSettings settings{.spins =
                             placed.model->objects.empty() || app.scene().objects[placed.first_object].spins};
  SectionEditor editor(app, id, &settings);
  editor.edit({"smooth_angle", "split", "spins"});
  if (placed.model->members.size() > 1) editor.choose("member", placed.model->members, "The likeliest");
  if (!placed.model->variants.empty()) editor.choose("variant", placed.model->variants, "None");
}

void edit_light(App& app, const PlacedLight& placed) {
  Light light = placed.light;
  const bool is_lamp = light.type == LightType::point || light.type == LightType::spot;
  SectionEditor editor(app, placed.section, &light);
  if (button_row({"Place its highlight…"}, app.click_action ? std::optional<size_t>(0) : std::nullopt))
    app.click_action ? app.click_action.reset() : begin_placing_highlight(app, placed.section);
  tooltip("Click on a surface, and the light moves to shine there.");
  editor.edit({"type", "intensity", "temperature", "color"});
  if (light.type == LightType::rect) editor.edit({"size"});
  if (light.type == LightType::sun || light.type == LightType::spot) editor.edit({"angle"});
  if (light.type == LightType::spot) editor.edit({"blend"});
  if (is_lamp) editor.edit({"radius"});
  if (is_lamp && editor.edit_file("ies")) ask_for_profile(app);
  editor.edit_as("camera_visible", light.is_seen_by_camera());
  editor.edit_text("group");

  heading("Placement");
  if (light.type != LightType::sun) editor.edit({"position"});
  if (light.type != LightType::point || light.profile) editor.edit({"direction"});
  if (light.type == LightType::rect || light.profile) editor.edit({"rotation"});
  if (is_lamp) editor.edit({"range"});
}

void edit_decal(App& app, const SectionId& item) {
  DecalSettings settings;
  SectionEditor editor(app, item, &settings);
  if (button_row({"Place it…"}, app.click_action ? std::optional<size_t>(0) : std::nullopt))
    app.click_action ? app.click_action.reset() : begin_placing_decal(app, item);
  if (editor.edit_file("image", false))
    ask_for_file(app, "Choose the decal's picture", picture_extensions,
                 [&app, item](const Path& file) { app.workspace.edit(item).set("image", file); });
  editor.edit({"size", "rotation", "opacity", "roughness", "metallic"});
  heading("Placement");
  editor.edit({"position", "direction", "depth"});
}

}  // namespace

void draw_item_tab(App& app) {
  const Assembly& assembly = app.workspace.assembly();
  if (!app.selection.item || !is_in_scene(assembly, *app.selection.item))
    return wrapped_text("Click on something in the picture, or in the list above.", display::label_color);
  const SectionId item = *app.selection.item;
  if (item.kind == SectionKind::ground || item.kind == SectionKind::sky) return draw_world_tab(app);

  heading(item.name);
  text_ending_at(ImGui::GetContentRegionMax().x, section_type(item.kind).key,
                 ImGui::GetColorU32(ImGuiCol_TextDisabled));
  if (item.kind == SectionKind::light) return edit_light(app, *find_light(assembly, item));
  if (item.kind == SectionKind::decal) return edit_decal(app, item);
  if (item.kind == SectionKind::material) return edit_materials_of(app, item);
  if (folding_heading("Placement", false)) edit_transform(app, item);
  if (folding_heading("The model's mesh", false)) {
    edit_mesh(app, *find_model(assembly, item.kind == SectionKind::model ? item.name : item.owner));
    edit_subdivision(app, item);
  }
  ImGui::PushID("materials");
  edit_materials_of(app, item);
  ImGui::PopID();
}

}  // namespace raykiln::viewer::ui
