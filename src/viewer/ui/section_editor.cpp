#include "viewer/ui/section_editor.h"

#include <algorithm>

#include "viewer/ui/value_widgets.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {

std::string setting_label(std::string_view key) {
  static const std::map<std::string_view, std::string> own{{"spp", "Samples"},
                                                           {"fov", "Field of view"},
                                                           {"ior", "Refraction"},
                                                           {"base_color", "Color"},
                                                           {"metallic", "Metal"},
                                                           {"transmission", "Glass"},
                                                           {"emission", "Glow"},
                                                           {"specular", "Gloss"},
                                                           {"specular_color", "Gloss color"},
                                                           {"anisotropy", "Brushing"},
                                                           {"alpha", "Coverage"},
                                                           {"normal_scale", "Relief"},
                                                           {"intensity", "Brightness"},
                                                           {"f_stop", "F-stop"},
                                                           {"ies", "Profile (IES)"},
                                                           {"camera_visible", "Seen by camera"},
                                                           {"group", "Light group"},
                                                           {"smooth_angle", "Smooth up to"},
                                                           {"split", "Split into parts"},
                                                           {"background", "Color"},
                                                           {"displacement_scale", "Height"},
                                                           {"displacement_middle", "Level grey"},
                                                           {"tonemap", "Tone map"},
                                                           {"up", "Up"},
                                                           {"orthographic_height", "Ortho height"},
                                                           {"attenuation_color", "Inner color"},
                                                           {"attenuation_distance", "Inner distance"},
                                                           {"scatter_anisotropy", "Scatter lean"},
                                                           {"clearcoat_roughness", "Coat roughness"},
                                                           {"clearcoat_normal_scale", "Coat normals"},
                                                           {"anisotropy_rotation", "Brush direction"},
                                                           {"iridescence_ior", "Film IOR"},
                                                           {"iridescence_thickness", "Film thickness"}};
  return own.contains(key) ? own.at(key) : label_of(key);
}

bool offers_reset(bool is_given) {
  if (!ImGui::BeginPopupContextItem("reset")) return false;
  const bool is_chosen = ImGui::MenuItem("Reset", nullptr, false, is_given);
  ImGui::EndPopup();
  return is_chosen;
}

void SectionEditor::edit(const Keys& keys) {
  for (const std::string_view key : keys) {
    const Setting& setting = *find_setting(id_.kind, key);
    edit_setting(setting, setting.read(setting, resolved_));
  }
  skip(keys);
}

void SectionEditor::edit_the_rest() {
  for (const Setting& setting : settings_of(id_.kind)) {
    const bool has_widget = setting.form.type != ValueType::text && setting.form.type != ValueType::file;
    if (setting.read && has_widget && std::count(done_.begin(), done_.end(), setting.key) == 0)
      edit_setting(setting, setting.read(setting, resolved_));
  }
}

void SectionEditor::edit_setting(const Setting& setting, const Value& resolved) {
  Workspace& workspace = app_.workspace;
  const std::string key(setting.key);
  const Section& section = workspace.description().get(id_);
  const bool is_given = section.has(key);
  // The description is ahead of the scene while an edit is being assembled.
  Value value = is_given ? section.values.at(key).value : resolved;
  const std::string path = Section{id_}.path(key), help = fmt::format("{}\n{}", setting.help, path);
  ImGui::PushID(int(std::hash<std::string>()(path)));
  property_label(setting_label(key), help, is_given);
  if (edit_value(setting.form, value, workspace.scene_radius())) {
    workspace.set(id_, key, value);
    if (id_.kind == SectionKind::material && !app_.unseen_material_edit) app_.unseen_material_edit.emplace();
  }
  if (setting.form.widget != Widget::color) tooltip(help);
  if (offers_reset(is_given)) workspace.edit(id_).values.erase(key);
  ImGui::PopID();
}

void SectionEditor::edit_text(std::string_view key) {
  const Section& section = app_.workspace.description().get(id_);
  auto value = section.get<std::string>(key);
  ImGui::PushID(key.begin(), key.end());
  property_label(setting_label(key), find_setting(id_.kind, key)->help, section.has(key));
  if (text_field("##text", value, "None")) {
    app_.workspace.edit(id_).values.erase(std::string(key));
    if (!value.empty()) app_.workspace.edit(id_).set(std::string(key), value);
  }
  ImGui::PopID();
}

bool SectionEditor::edit_file(std::string_view key, bool is_optional) {
  const auto file = app_.workspace.description().get(id_).get<Path>(key);
  const bool can_remove = is_optional && !file.empty();
  const float side = ImGui::GetFrameHeight(), gap = ImGui::GetStyle().ItemInnerSpacing.x;
  ImGui::PushID(key.begin(), key.end());
  property_label(setting_label(key), find_setting(id_.kind, key)->help, !file.empty());
  const bool is_pressed =
      ImGui::Button(((file.empty() ? "Choose…" : file.filename().string()) + "###file").c_str(),
                    {ImGui::GetContentRegionAvail().x - (can_remove ? side + gap : 0), 0});
  tooltip(file.string());
  if (can_remove) {
    ImGui::SameLine(0, gap);
    if (ImGui::Button("×", {side, 0})) app_.workspace.edit(id_).values.erase(std::string(key));
  }
  ImGui::PopID();
  return is_pressed;
}

void SectionEditor::choose(std::string_view key, const Words& names, const char* unset) {
  Workspace& workspace = app_.workspace;
  const bool is_given = workspace.description().get(id_).has(key);
  const auto chosen = workspace.description().get(id_).get<std::string>(key, unset);
  ImGui::PushID(key.begin(), key.end());
  property_label(setting_label(key), find_setting(id_.kind, key)->help, is_given);
  if (begin_combo("##names", chosen)) {
    if (list_row(unset, !is_given)) workspace.edit(id_).values.erase(std::string(key));
    for (const std::string& name : names) {
      ImGui::PushID(int(&name - names.data()));
      if (list_row(name, is_given && name == chosen)) workspace.edit(id_).set(std::string(key), name);
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  ImGui::PopID();
}

}  // namespace raykiln::viewer::ui
