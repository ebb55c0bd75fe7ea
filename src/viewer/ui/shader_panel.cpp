#include "compute/source/shader.h"
#include "document/assembly_steps.h"
#include "document/names.h"
#include "viewer/kernel_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void edit_shader_argument(App& app, const SectionId& id, const KernelControl& control,
                          const Numbers& resolved) {
  const std::string& name = control.parameter.name;
  const std::optional<Numbers> given = shader_argument(app.workspace.description().get(id), name);
  Numbers numbers = given.value_or(resolved);
  Words pairs = app.workspace.description().get(id).get<Words>("shader_args");
  ImGui::PushID(name.c_str());
  property_label(label_of(name), help_for(control), given.has_value());
  if (edit_numbers(control, numbers))
    app.workspace.edit(id).set("shader_args", with_renames(pairs, {name, format_value(numbers)}));
  if (offers_reset(given.has_value())) {
    const auto place = std::ranges::find(pairs, name);
    pairs.erase(place, place + 2);
    app.workspace.edit(id).set("shader_args", pairs);
    if (pairs.empty()) app.workspace.edit(id).values.erase("shader_args");
  }
  ImGui::PopID();
}

}  // namespace

void edit_shader(App& app, const Material& material) {
  const SectionId id{SectionKind::material, material.name};
  ImGui::PushID("shader");
  if (const auto file = app.workspace.description().get(id).get<Path>("shader"); !file.empty())
    property_text("File", file.filename().string(), file.string());
  for (size_t i = 0; i < material.shader_values.size(); ++i)
    edit_shader_argument(app, id, material.shader->controls[i], material.shader_values[i]);
  const auto pressed =
      material.shader ? button_row({"Choose…", "New…", "Remove"}) : button_row({"Choose…", "New…"});
  if (pressed == 0u) ask_for_shader(app, material.name);
  if (pressed == 1u) ask_for_new_shader(app, material.name);
  if (pressed == 2u) {
    Section& section = app.workspace.edit(id);
    section.values.erase("shader_args");
    section.values.erase("shader");
    if (section.has("preset")) section.set("shader", std::string());
  }
  ImGui::PopID();
}

}  // namespace raykiln::viewer::ui
