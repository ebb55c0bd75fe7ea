#include "viewer/file_actions.h"
#include "viewer/kernel_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/value_widgets.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void choose_kernel(App& app) {
  const KernelSettings& kernel = app.scene().kernel;
  property_label("Kernel",
                 "A built-in kernel, or a file of your own, which is reloaded whenever it is saved.");
  if (!begin_combo("##kernel", kernel.file.empty() ? kernel.name : kernel.file.filename().string())) return;
  for (const std::string_view& name : find_setting(SectionKind::kernel, "name")->form.choices) {
    ImGui::PushID(&name);
    if (list_row(name, kernel.file.empty() && name == kernel.name))
      app.workspace.choose_kernel("name", std::string(name));
    ImGui::PopID();
  }
  ImGui::Separator();
  if (list_row("Open a kernel…", false)) ask_to_add(app, "Open a kernel", kernel_extensions);
  if (list_row("New kernel…", false)) ask_for_new_kernel(app);
  ImGui::EndCombo();
}

void edit_number_argument(App& app, const KernelControl& control, const SectionId& id) {
  Numbers numbers = app.workspace.description().get(id).get("value", control.default_value);
  if (!edit_numbers(control, numbers)) return;
  Section& section = app.workspace.edit(id);
  section.values.clear();
  section.set("value", numbers);
}

void edit_file_argument(App& app, const SectionId& id, const std::string& key) {
  const Section& section = app.workspace.description().get(id);
  const Path file = section.get<Path>(key);
  const bool is_zeroed = file.empty() && key == "buffer";
  const vec2 corner = from_im(ImGui::GetCursorScreenPos()) + from_im(ImGui::GetStyle().FramePadding);
  const bool is_pressed = ImGui::Button("##file", {-FLT_MIN, 0});
  const std::string label = is_zeroed ? "Zeros" : file.empty() ? "Choose a file…" : file.filename().string();
  ImGui::GetWindowDrawList()->AddText(im(corner), ImGui::GetColorU32(ImGuiCol_Text), label.c_str());
  if (!is_pressed) return;
  app.file_request = {"Choose a " + key,
                      {},
                      false,
                      absolute(file.empty() ? "x" : file).parent_path(),
                      [&app, id, key](const Path& chosen) {
                        Section& changed = app.workspace.edit(id);
                        if (!changed.has(key))
                          std::erase_if(changed.values, [](const auto& given) {
                            return given.first != "keep" && given.first != "save";
                          });
                        changed.set(key, chosen);
                      }};
}

void edit_sampling(App& app, const SectionId& id) {
  const std::pair<const char*, Value> defaults[] = {{"filter", std::string("linear")},
                                                    {"wrap", Words{"repeat"}}};
  for (const auto& [key, fallback] : defaults) {
    const Section& section = app.workspace.description().get(id);
    const Setting& setting = *find_setting(SectionKind::argument, key);
    const Value& given = section.has(key) ? section.values.at(key).value : fallback;
    const auto* list = std::get_if<Words>(&given);
    Value choice = list ? list->at(0) : std::get<std::string>(given);
    if (list && !section.has(key) && !section.get("normalized", true)) choice = std::string("clamp");
    ImGui::PushID(key);
    property_label(std::string("    ") + key, setting.help, section.has(key));
    if (edit_value(setting.form, choice, 1))
      app.workspace.edit(id).set(key, list ? Value(Words{std::get<std::string>(choice)}) : choice);
    ImGui::PopID();
  }
}

void edit_argument(App& app, const KernelControl& control) {
  const compute::Parameter& parameter = control.parameter;
  const SectionId id{SectionKind::argument, parameter.name};
  const bool is_given = app.workspace.description().find(id) != nullptr;
  const bool is_texture = control.widget == KernelControl::Widget::texture_file;
  const std::string help = help_for(control);
  ImGui::PushID(parameter.name.c_str());
  property_label(parameter.name, help, is_given);
  if (is_texture || control.widget == KernelControl::Widget::buffer_file)
    edit_file_argument(app, id, is_texture ? "texture" : "buffer");
  else
    edit_number_argument(app, control, id);
  if (control.widget != KernelControl::Widget::color) tooltip(help);
  if (offers_reset(is_given)) app.workspace.document().change().remove(id);
  if (is_texture && app.workspace.description().get(id).has("texture")) edit_sampling(app, id);
  ImGui::PopID();
}

}  // namespace

void draw_kernel_tab(App& app) {
  choose_kernel(app);
  if (app.scene().kernel.is_path_tracer()) {
    wrapped_text("Drop a .cl or .cu file on the window to run it. Its parameters appear here.",
                 display::label_color);
  } else if (const CustomRenderer* custom = app.interactive.custom()) {
    if (custom->controls().empty())
      wrapped_text("This kernel has no parameters of its own.", display::label_color);
    // Memory that the kernel declares itself has nothing to choose.
    for (const KernelControl& control : custom->controls())
      if (control.widget != KernelControl::Widget::image &&
          (control.parameter.kind == compute::ParameterKind::number || !control.description.starts_with('=')))
        edit_argument(app, control);
  }
  draw_kernel_tools(app);
}

}  // namespace raykiln::viewer::ui
