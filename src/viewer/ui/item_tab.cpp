#include <algorithm>

#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

Words each_once(Words names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Words all_material_names(const Scene& scene) {
  Words names;
  for (const Material& material : scene.materials) names.push_back(material.name);
  return each_once(std::move(names));
}

Words material_names_of(const Assembly& assembly, const SectionId& item) {
  Words names;
  for (const size_t index : objects_of(assembly, item))
    for (const uint32_t material : assembly.scene.objects[index].materials)
      names.push_back(assembly.scene.materials[material].name);
  return each_once(std::move(names));
}

void edit_material(App& app, const std::string& name) {
  const Material* found = find_material(app.scene(), name);
  if (!found) return;
  Material material = *found;
  SectionEditor editor(app, {SectionKind::material, name}, &material);
  editor.edit({"base_color", "metallic", "roughness", "transmission", "ior", "emission"});
  const auto has_image = [](const TextureMap& map) { return map.image != nullptr; };
  if (std::any_of(material.maps.begin(), material.maps.end(), has_image))
    wrapped_text("It has textures, which these values multiply.", ImGui::GetColorU32(ImGuiCol_TextDisabled));
  const auto group = [&](const char* label, const Keys& keys) {
    if (folding_heading(label, false)) editor.edit(keys);
    editor.skip(keys);
  };
  group("Gloss", {"specular", "specular_color", "anisotropy", "anisotropy_rotation", "mirror"});
  group("Inside",
        {"thin_walled", "attenuation_color", "attenuation_distance", "scatter_color", "scatter_anisotropy",
         "dispersion", "priority", "diffuse_transmission", "diffuse_transmission_color"});
  group("Coat, sheen and film",
        {"clearcoat", "clearcoat_roughness", "clearcoat_normal_scale", "sheen_color", "sheen_roughness",
         "iridescence", "iridescence_ior", "iridescence_thickness"});
  if (folding_heading("Coverage and more", false)) editor.edit_the_rest();
}

void edit_materials_of(App& app, const SectionId& item) {
  const Words names = material_names_of(app.workspace.assembly(), item);
  if (names.empty() || !folding_heading("Material", true)) return;
  std::string& chosen = app.selection.material;
  if (std::count(names.begin(), names.end(), chosen) == 0) chosen = names[0];
  property_label("Editing", "Which of its materials. All objects of that material change with it.");
  if (begin_combo("##material", chosen)) {
    for (const std::string& name : names) {
      ImGui::PushID(int(&name - names.data()));
      if (list_row(name, name == chosen)) chosen = name;
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  edit_material(app, chosen);
}

void edit_object(App& app, const SectionId& item) {
  ObjectSettings settings;
  SectionEditor editor(app, item, &settings);
  editor.edit({"offset", "rotation", "scale"});
  editor.choose("material", all_material_names(app.scene()), "Its own");
}

void edit_model(App& app, const SectionId& item) {
  ModelSettings settings;
  SectionEditor editor(app, item, &settings);
  editor.edit({"position", "rotation", "scale", "up"});
  editor.choose("material", all_material_names(app.scene()), "Its own");
  const PlacedModel* placed = find_model(app.workspace.assembly(), item.name);
  if (placed && placed->model->members.size() > 1)
    editor.choose("member", placed->model->members, "The likeliest");
  if (placed && !placed->model->variants.empty()) editor.choose("variant", placed->model->variants, "None");
}

void edit_light(App& app, const PlacedLight& placed) {
  Light light = placed.light;
  SectionEditor editor(app, placed.section, &light);
  editor.edit({"type", "color", "intensity"});
  if (light.type != LightType::sun) editor.edit({"position"});
  if (light.type != LightType::point) editor.edit({"direction"});
  if (light.type == LightType::sun || light.type == LightType::spot) editor.edit({"angle"});
  if (light.type == LightType::spot) editor.edit({"blend"});
  if (light.type == LightType::spot || light.type == LightType::point) editor.edit({"radius", "range"});
  if (light.type == LightType::rect) editor.edit({"size"});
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
  if (item.kind == SectionKind::material) return edit_material(app, item.name);
  if (item.kind == SectionKind::light) return edit_light(app, *find_light(assembly, item));
  item.kind == SectionKind::model ? edit_model(app, item) : edit_object(app, item);
  edit_subdivision(app, item);
  ImGui::PushID("materials");
  edit_materials_of(app, item);
  ImGui::PopID();
}

}  // namespace raykiln::viewer::ui
