#include "viewer/ui/section_editor.h"

#include <algorithm>

#include "viewer/ui/value_widgets.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

std::string setting_label(std::string_view key) {
  static const std::map<std::string_view, std::string> own{{"spp", "Samples"},
                                                           {"fov", "Field of view"},
                                                           {"ior", "IOR"},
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
                                                           {"anisotropy_rotation", "Aniso rotation"},
                                                           {"iridescence_ior", "Film IOR"},
                                                           {"iridescence_thickness", "Film thickness"}};
  return own.contains(key) ? own.at(key) : label_of(key);
}

}  // namespace

bool offers_reset(bool is_given) {
  if (!ImGui::BeginPopupContextItem("reset")) return false;
  const bool is_chosen = ImGui::MenuItem("Reset", nullptr, false, is_given);
  ImGui::EndPopup();
  return is_chosen;
}

void SectionEditor::edit(const Keys& keys) {
  for (const std::string_view key : keys) edit_setting(*find_setting(id_.kind, key));
  skip(keys);
}

void SectionEditor::edit_the_rest() {
  for (const Setting& setting : settings_of(id_.kind)) {
    const bool has_widget = setting.form.type != ValueType::text && setting.form.type != ValueType::file;
    if (setting.read && has_widget && std::count(done_.begin(), done_.end(), setting.key) == 0)
      edit_setting(setting);
  }
}

void SectionEditor::edit_setting(const Setting& setting) {
  Workspace& workspace = app_.workspace;
  const std::string key(setting.key);
  const Section& section = workspace.description().get(id_);
  const bool is_given = section.has(key);
  // The description is ahead of the scene while an edit is being assembled.
  Value value = is_given ? section.values.at(key).value : setting.read(setting, resolved_);
  const std::string path = Section{id_}.path(key), help = fmt::format("{}\n{}", setting.help, path);
  ImGui::PushID(int(std::hash<std::string>()(path)));
  property_label(setting_label(key), help, is_given);
  if (edit_value(setting.form, value, workspace.scene_radius())) {
    workspace.edit(id_).set(key, value);
    if (id_.kind == SectionKind::material && !app_.unseen_material_edit) app_.unseen_material_edit.emplace();
  }
  if (setting.form.widget != Widget::color) tooltip(help);
  if (offers_reset(is_given)) workspace.edit(id_).values.erase(key);
  ImGui::PopID();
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
