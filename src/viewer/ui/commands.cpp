#include "viewer/ui/commands.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

#include "viewer/file_actions.h"

namespace raykiln::viewer::ui {
namespace {

bool always(Session&) { return true; }
bool has_selection(Session& session) { return session.selection.item.has_value(); }
bool is_animated(Session& session) { return duration(session.scene()) > 0; }
bool is_whitted(Session& session) {
  return session.scene().kernel.file.empty() && session.scene().kernel.name == "whitted" &&
         session.engine.custom();
}
/// R and S belong to the Whitted kernel while it runs, unless something is selected to turn or scale.
bool has_tool_keys(Session& session) { return !is_whitted(session) || has_selection(session); }

bool can_hide(Session& session) {
  return has_selection(session) && session.selection.item->kind != SectionKind::material &&
         session.selection.item->kind != SectionKind::sky;
}

bool can_delete(Session& session) {
  const auto& item = session.selection.item;
  return item && (item->kind == SectionKind::model || item->kind == SectionKind::light) &&
         session.workspace.description().find(*item);
}

double argument_value(Session& session, const std::string& name) {
  double fallback = 0;
  if (const CustomRenderer* custom = session.engine.custom())
    for (const KernelControl& control : custom->controls())
      if (control.parameter.name == name && !control.default_value.empty())
        fallback = control.default_value[0];
  return session.workspace.description().get({SectionKind::argument, name}).get("value", fallback);
}

void toggle_argument(Session& session, const std::string& name) {
  const bool is_on = argument_value(session, name) == 0;
  session.workspace.edit({SectionKind::argument, name}).set("value", int(is_on));
  session.notices.info(fmt::format("Whitted: {} {}", name, is_on ? "on" : "off"));
}

/// Of whatever is being looked at: the tree's boxes, the Whitted kernel's mirrors, or paths.
void change_depth(Session& session, int step) {
  if (session.view.shows_boxes) {
    session.view.box_level = std::clamp(session.view.box_level + step, 1, 16);
  } else if (is_whitted(session)) {
    const int depth = std::clamp(int(argument_value(session, "depth")) + step, 0, 16);
    session.workspace.edit({SectionKind::argument, "depth"}).set("value", depth);
    session.notices.info(fmt::format("Whitted: depth {}", depth));
  } else {
    const int bounces = std::clamp(session.scene().render.bounces + step, 0, 1024);
    session.workspace.edit({SectionKind::render}).set("bounces", bounces);
    session.notices.info(fmt::format("Bounces: {}", bounces));
  }
}

void copy_command_line(Session& session) {
  const std::string line = render_command_line(session);
  ImGui::SetClipboardText(line.c_str());
  session.notices.info("Copied: " + line);
}

void zoom_interface(Session& session, float step) {
  session.preferences.interface_scale = std::clamp(session.preferences.interface_scale + step, 0.75f, 3.f);
}

Command grouped(Command command) {
  command.starts_group = true;
  return command;
}

template <ViewMode mode>
Command mode_command(const char* label, std::string_view keys) {
  return {label, keys,
          [](Session& s) {
            s.view.mode = mode;
            s.view.is_raster = false;
          },
          nullptr, [](Session& s) { return s.view.mode == mode && !s.view.is_raster; }};
}

template <Tool tool>
Command tool_command(const char* label, std::string_view keys) {
  return {label, keys, [](Session& s) { s.view.tool = tool; }, has_tool_keys,
          [](Session& s) { return s.view.tool == tool; }};
}

/// For a flag in the session's `part`.
template <auto part, auto flag>
Command switch_command(const char* label, std::string_view keys) {
  return {label, keys, [](Session& s) { s.*part.*flag = !(s.*part.*flag); }, always,
          [](Session& s) { return s.*part.*flag; }};
}

std::vector<Command> file_commands() {
  return {
      {"Open…", "Ctrl+O", ask_to_open, always},
      {"Add a model…", "Ctrl+I", [](Session& s) { ask_to_add(s, "Add a model", model_extensions); }},
      {"Trust the scene's folder…", "Ctrl+T", ask_to_trust},
      grouped({"Save", "Ctrl+S", [](Session& s) { save_scene(s); }}),
      {"Save as…", "Ctrl+Shift+S", [](Session& s) { ask_to_save_scene(s); }},
      grouped({"Save the image…", "Ctrl+E", ask_to_save_image}),
      {"Save a numbered shot", "`", save_numbered_shot},
      {"Render to a file…", "F12", ask_to_render},
      {"Copy the command line", "Ctrl+Shift+C", copy_command_line},
      grouped({"Quit", "Ctrl+Q", [](Session& s) { unless_edits_are_lost(s, [&s] { s.is_quitting = true; }); },
               always}),
  };
}

std::vector<Command> edit_commands() {
  return {
      {"Undo", "Ctrl+Z", [](Session& s) { s.workspace.document().undo(); },
       [](Session& s) { return s.workspace.document().can_undo(); }},
      {"Redo", "Ctrl+Shift+Z", [](Session& s) { s.workspace.document().redo(); },
       [](Session& s) { return s.workspace.document().can_redo(); }},
      grouped(tool_command<Tool::move>("Move", "G")),
      tool_command<Tool::turn>("Rotate", "R"),
      tool_command<Tool::scale>("Scale", "S"),
      grouped({"Hide or show", "H",
               [](Session& s) {
                 s.workspace.set_visible(*s.selection.item, !s.workspace.is_visible(*s.selection.item));
               },
               can_hide}),
      {"Delete the model or light", "Delete",
       [](Session& s) {
         s.workspace.edit(*s.selection.item);
         s.workspace.document().change().remove(*s.selection.item);
         s.select(std::nullopt);
       },
       can_delete},
      {"Select nothing", "Escape", [](Session& s) { s.select(std::nullopt); }, has_selection},
      grouped({"Less depth", "[", [](Session& s) { change_depth(s, -1); }}),
      {"More depth", "]", [](Session& s) { change_depth(s, 1); }},
      {"Whitted shadows", "S", [](Session& s) { toggle_argument(s, "shadows"); }, is_whitted},
      {"Whitted reflections", "R", [](Session& s) { toggle_argument(s, "reflections"); }, is_whitted},
  };
}

std::vector<Command> view_commands() {
  constexpr auto view = &Session::view;
  constexpr auto preferences = &Session::preferences;
  return {
      {"Frame the selection", "F", [](Session& s) { s.workspace.frame(s.selection.item); }},
      {"Frame all", "Home", [](Session& s) { s.workspace.frame(std::nullopt); }},
      grouped(mode_command<ViewMode::picture>("Picture", "1")),
      mode_command<ViewMode::albedo>("Albedo", "2"),
      mode_command<ViewMode::normal>("Normals", "3"),
      mode_command<ViewMode::depth>("Depth", "4"),
      mode_command<ViewMode::noise>("Noise", "5"),
      grouped(switch_command<view, &ViewOptions::is_raster>("Raster preview", "D")),
      {"Wireframe", "W",
       [](Session& s) {
         s.view.has_wires = !(s.view.has_wires && s.view.is_raster);
         s.view.is_raster = true;
       },
       nullptr, [](Session& s) { return s.view.has_wires && s.view.is_raster; }},
      switch_command<view, &ViewOptions::shows_boxes>("The tree's boxes", "K"),
      switch_command<view, &ViewOptions::shows_cage>("The selection's cage", "C"),
      switch_command<view, &ViewOptions::shows_statistics>("Statistics", "I"),
      grouped(switch_command<preferences, &Preferences::denoises>("Denoise", "O")),
      switch_command<view, &ViewOptions::is_paused>("Pause", "P"),
      switch_command<preferences, &Preferences::shows_frame>("The render's frame", "B"),
      grouped({"Play the animation", "Space", [](Session& s) { s.timeline.toggle(); }, is_animated,
               [](Session& s) { return s.timeline.is_playing(); }}),
      {"A step back in time", ",", [](Session& s) { s.timeline.step(-1); }, is_animated},
      {"A step on in time", ".", [](Session& s) { s.timeline.step(1); }, is_animated},
      grouped(switch_command<preferences, &Preferences::shows_sidebar>("Sidebar", "N")),
      switch_command<view, &ViewOptions::shows_panels>("All panels", "Tab"),
      {"Larger interface", "Ctrl+=", [](Session& s) { zoom_interface(s, 0.125f); }, always},
      {"Smaller interface", "Ctrl+-", [](Session& s) { zoom_interface(s, -0.125f); }, always},
  };
}

std::string name_of_keys(const display::KeyPress& press) {
  static const std::map<int, std::string> named{{GLFW_KEY_TAB, "Tab"},
                                                {GLFW_KEY_HOME, "Home"},
                                                {GLFW_KEY_SPACE, "Space"},
                                                {GLFW_KEY_DELETE, "Delete"},
                                                {GLFW_KEY_ESCAPE, "Escape"}};
  std::string name = press.modifiers & GLFW_MOD_CONTROL ? "Ctrl+" : "";
  if (press.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) name += "Alt+";
  if (press.modifiers & GLFW_MOD_SHIFT) name += "Shift+";
  if (press.key >= GLFW_KEY_F1 && press.key <= GLFW_KEY_F12)
    return fmt::format("{}F{}", name, press.key - GLFW_KEY_F1 + 1);
  if (named.contains(press.key)) return name + named.at(press.key);
  name += press.key <= GLFW_KEY_GRAVE_ACCENT ? char(press.key) : '?';
  return name == "Ctrl+Y" ? "Ctrl+Shift+Z" : name;
}

}  // namespace

const std::vector<Menu>& menus() {
  static const std::vector<Menu> all{
      {"File", file_commands()},
      {"Edit", edit_commands()},
      {"View", view_commands()},
      {"Help", {switch_command<&Session::view, &ViewOptions::shows_keys>("Keys", "F1")}}};
  return all;
}

void run_shortcut(Session& session, const display::KeyPress& press) {
  const std::string keys = name_of_keys(press);
  if (press.is_repeat && !keys.ends_with('Z') &&
      std::string_view("[],.").find(keys) == std::string_view::npos)
    return;
  for (const Menu& menu : menus())
    for (const Command& command : menu.commands)
      if (command.keys == keys && command.can_run(session)) {
        session.attempt([&] { command.run(session); });
        return;
      }
}

}  // namespace raykiln::viewer::ui
