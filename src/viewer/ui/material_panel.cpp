#include <set>

#include "viewer/edit/material_edits.h"
#include "viewer/edit/selection.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/commands.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/swatches.h"

namespace raykiln::viewer::ui {
namespace {

/// A row of a list, with the material's swatch.
bool material_row(App& app, const std::string& name, bool is_selected) {
  const float side = ImGui::GetTextLineHeight();
  const vec2 corner = from_im(ImGui::GetCursorScreenPos());
  ImGui::PushID(name.c_str());
  ImGui::Dummy({side, side});
  ImGui::SameLine();
  const bool is_pressed = list_row(name, is_selected);
  if (ImGui::IsItemVisible()) draw_swatch(app, name, corner, side);
  ImGui::PopID();
  return is_pressed;
}

/// The scene's materials, and then the presets.
void draw_picker(App& app, const SectionId& item, const std::string& present) {
  const float width = ImGui::GetWindowWidth();
  ImGui::SetNextWindowSize({width, std::min(scaled(520), 0.7f * ImGui::GetIO().DisplaySize.y)});
  if (!ImGui::BeginPopup("picker")) return;
  const Assembly& assembly = app.workspace.assembly();
  std::set<std::string> names;
  for (const std::vector<Material>* list : {&assembly.scene.materials, &assembly.spare_materials})
    for (const Material& material : *list)
      if (!material.shadow_catcher) names.insert(material.name);
  std::optional<DraggedMaterial> chosen;
  heading("In this scene");
  for (const std::string& name : names)
    if (material_row(app, name, name == present)) chosen = {name};
  if (const auto preset = choose_preset(app)) chosen = {*preset, true};
  if (chosen) app.attempt([&] { give_material(app, *chosen, item, replaced_material(app)); });
  if (chosen || app.dragged_material) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void edit_name(App& app, const SectionId& item, const std::string& name) {
  // ImGui gives the text back only while the field is active.
  static std::string typed;
  std::string shown = name;
  ImGui::SetNextItemWidth(-FLT_MIN);
  text_field("##name", shown, "Name", ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive() || ImGui::IsItemEdited()) typed = shown;
  tooltip("Type here to rename it.");
  if (!ImGui::IsItemDeactivatedAfterEdit()) return;
  app.attempt([&] {
    rename_material(app.workspace, name, typed);
    app.select(item.kind == SectionKind::material ? SectionId{SectionKind::material, typed} : item, typed);
  });
}

void draw_header(App& app, const SectionId& item, const std::string& name) {
  const float side = 2 * ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.y;
  const vec2 corner = from_im(ImGui::GetCursorScreenPos());
  bool opens_picker = ImGui::InvisibleButton("swatch", {side, side});
  offer_drag(app, {name});
  draw_swatch(app, name, corner, side);
  ImGui::SameLine();
  ImGui::BeginGroup();
  edit_name(app, item, name);
  const auto pressed = button_row({"Change…", "More…"});
  ImGui::EndGroup();
  opens_picker = opens_picker || pressed == 0u;
  if (opens_picker) ImGui::OpenPopup("picker");
  if (pressed == 1u) ImGui::OpenPopup("more");
  draw_picker(app, item, name);
  if (!ImGui::BeginPopup("more")) return;
  draw_commands(app, material_commands());
  ImGui::EndPopup();
}

void offer_own_material(App& app, const SectionId& item, const std::string& name) {
  const size_t others = other_users(app.workspace.assembly(), item, name);
  if (others == 0) return;
  wrapped_text(fmt::format("Edits also change {} other object{}.", others, others > 1 ? "s" : ""),
               display::warning_color);
  if (button_row(
          {item.kind == SectionKind::object ? "Make it this object's own" : "Make it this model's own"}, 0))
    app.select(item, make_material_own(app.workspace, item, name));
}

void edit_values(App& app, Material material) {
  SectionEditor editor(app, {SectionKind::material, material.name}, &material);
  editor.edit({"base_color", "metallic", "roughness", "transmission"});
  const Keys glass{"ior", "attenuation_color", "attenuation_distance"};
  if (material.transmission > 0) editor.edit(glass);
  if (material.shader && folding_heading("Shader", true)) edit_shader(app, material);
  if (folding_heading("Textures", true)) edit_maps(app, material);

  const auto group = [&](const char* label, const Keys& keys) {
    if (folding_heading(label, false)) editor.edit(keys);
    editor.skip(keys);
  };
  group("Gloss and brushing", {"specular", "specular_color", "anisotropy", "anisotropy_rotation", "mirror"});
  Keys inside{"thin_walled", "scatter_color",        "scatter_anisotropy",        "dispersion",
              "priority",    "diffuse_transmission", "diffuse_transmission_color"};
  if (material.transmission <= 0) inside.insert(inside.begin(), glass.begin(), glass.end());
  group("Inside", inside);
  group("Coat, sheen and film",
        {"clearcoat", "clearcoat_roughness", "clearcoat_normal_scale", "sheen_color", "sheen_roughness",
         "iridescence", "iridescence_ior", "iridescence_thickness"});
  if (folding_heading("Glow, coverage and more", false)) editor.edit_the_rest();
  if (!material.shader && folding_heading("Add a shader", false)) edit_shader(app, material);
}

}  // namespace

void edit_materials_of(App& app, const SectionId& item) {
  const Words names = materials_of(app.workspace.assembly(), item);
  const std::string name = edited_material(app);
  const Material* material = find_material(app.workspace.assembly(), name);
  if (!material) return;
  if (names.size() > 1) {
    property_label("Its materials", "Which of them to edit.");
    if (begin_combo("##material", name)) {
      for (const std::string& other : names)
        if (material_row(app, other, other == name)) app.selection.material = other;
      ImGui::EndCombo();
    }
  }
  draw_header(app, item, name);
  offer_own_material(app, item, name);
  edit_values(app, *material);
}

}  // namespace raykiln::viewer::ui
