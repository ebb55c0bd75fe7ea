#include "viewer/ui/commands.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

#include "viewer/file_actions.h"
#include "viewer/kernel_actions.h"

namespace raykiln::viewer::ui {
namespace {

bool always(App&) { return true; }
bool has_selection(App& app) { return app.selection.item.has_value(); }
bool is_animated(App& app) { return duration(app.scene()) > 0; }
bool is_whitted(App& app) {
  return app.scene().kernel.file.empty() && app.scene().kernel.name == "whitted" && app.interactive.custom();
}
/// R and S belong to the Whitted kernel while it runs, unless something is selected to turn or scale.
bool has_tool_keys(App& app) { return !is_whitted(app) || has_selection(app); }

double argument_value(App& app, const std::string& name) {
  double fallback = 0;
  if (const CustomRenderer* custom = app.interactive.custom())
    for (const KernelControl& control : custom->controls())
      if (control.parameter.name == name && !control.default_value.empty())
        fallback = control.default_value[0];
  return app.workspace.description().get({SectionKind::argument, name}).get("value", fallback);
}

void toggle_argument(App& app, const std::string& name) {
  const bool is_on = argument_value(app, name) == 0;
  app.workspace.edit({SectionKind::argument, name}).set("value", int(is_on));
  app.notices.info(fmt::format("Whitted: {} {}", name, is_on ? "on" : "off"));
}

/// Of whatever is being looked at: the BVH's boxes, the Whitted kernel's mirrors, or paths.
void change_depth(App& app, int step) {
  if (app.view.shows_boxes) {
    app.view.box_level = std::clamp(app.view.box_level + step, 1, 16);
  } else if (is_whitted(app)) {
    const int depth = std::clamp(int(argument_value(app, "depth")) + step, 0, 16);
    app.workspace.edit({SectionKind::argument, "depth"}).set("value", depth);
    app.notices.info(fmt::format("Whitted: depth {}", depth));
  } else {
    const int bounces = std::clamp(app.scene().render.bounces + step, 0, 1024);
    app.workspace.edit({SectionKind::render}).set("bounces", bounces);
    app.notices.info(fmt::format("Bounces: {}", bounces));
  }
}

bool has_own_kernel(App& app) { return app.interactive.custom(); }

/// After the last comes the picture again.
void show_next_memory(App& app) {
  const std::vector<DeviceMemory>& all = app.interactive.custom()->memory();
  const DeviceMemory* shown = app.view.memory ? find_memory(all, app.view.memory->key) : nullptr;
  const size_t next = shown ? shown - all.data() + 1 : 0;
  app.view.mode = ViewMode::color;
  app.view.memory = next < all.size() ? std::optional(MemoryChoice{all[next].key}) : std::nullopt;
  app.notices.info("Showing " + (app.view.memory ? app.view.memory->key : "the picture"));
}

void copy_command_line(App& app) {
  const std::string line = render_command_line(app);
  ImGui::SetClipboardText(line.c_str());
  app.notices.info("Copied: " + line);
}

void zoom_interface(App& app, float step) {
  app.preferences.interface_scale = std::clamp(app.preferences.interface_scale + step, 0.75f, 3.f);
}

template <ViewMode mode>
Command mode_command(const char* label, std::string_view keys) {
  return {label, keys,
          [](App& s) {
            s.view.mode = mode;
            s.view.memory.reset();
            s.view.is_raster = false;
          },
          nullptr, [](App& s) { return s.view.mode == mode && !s.view.memory && !s.view.is_raster; }};
}

template <Tool tool>
Command tool_command(const char* label, std::string_view keys) {
  return {label, keys, [](App& s) { s.view.tool = tool; }, has_tool_keys,
          [](App& s) { return s.view.tool == tool; }};
}

/// For a flag in the app's `part`.
template <auto part, auto flag>
Command switch_command(const char* label, std::string_view keys) {
  return {label, keys, [](App& s) { s.*part.*flag = !(s.*part.*flag); }, always,
          [](App& s) { return s.*part.*flag; }};
}

std::vector<Command> file_commands() {
  return {
      {"Open…", "Ctrl+O", ask_to_open, always},
      {"New kernel…", "Ctrl+N", ask_for_new_kernel, always},
      {"Trust the scene's folder…", "Ctrl+T", ask_to_trust},
      grouped({"Save", "Ctrl+S", [](App& s) { save_scene(s); }}),
      {"Save as…", "Ctrl+Shift+S", [](App& s) { ask_to_save_scene(s); }},
      grouped({"Save the view as a picture…", "Ctrl+E", ask_to_save_image}),
      {"Save a numbered shot", "`", save_numbered_shot},
      grouped({"Quit", "Ctrl+Q", [](App& s) { unless_edits_are_lost(s, [&s] { s.is_quitting = true; }); },
               always}),
  };
}

std::vector<Command> edit_commands() {
  std::vector<Command> commands{
      {"Undo", "Ctrl+Z", [](App& s) { s.workspace.document().undo(); },
       [](App& s) { return s.workspace.document().can_undo(); }},
      {"Redo", "Ctrl+Shift+Z", [](App& s) { s.workspace.document().redo(); },
       [](App& s) { return s.workspace.document().can_redo(); }},
      grouped(tool_command<Tool::move>("Move", "G")),
      tool_command<Tool::turn>("Rotate", "R"),
      tool_command<Tool::scale>("Scale", "S"),
      {"Select nothing", "Escape",
       [](App& s) {
         if (!std::exchange(s.view.picks_print_pixel, false))
           s.click_action ? s.click_action.reset() : s.select(std::nullopt);
       }},
  };
  std::ranges::copy(item_commands(), std::back_inserter(commands));
  std::ranges::copy(material_commands(), std::back_inserter(commands));
  return commands;
}

std::vector<Command> render_commands() {
  return {
      {"Render", "F12", render_still},
      {"Render to a file…", "Shift+F12", ask_to_render},
      {"Show the last render", "F11", [](App& s) { s.render_window.is_open = true; },
       [](App& s) { return s.workspace.has_scene() && s.render_window.image(); }},
      grouped({"Copy the command line", "Ctrl+Shift+C", copy_command_line}),
  };
}

/// For those who write kernels or look into the renderer.
std::vector<Command> developer_commands() {
  constexpr auto view = &App::view;
  return {
      mode_command<ViewMode::albedo>("Albedo", "2"),
      mode_command<ViewMode::normal>("Normals", "3"),
      mode_command<ViewMode::depth>("Depth", "4"),
      mode_command<ViewMode::noise>("Noise", "5"),
      switch_command<view, &ViewOptions::shows_boxes>("The BVH's boxes", "K"),
      switch_command<view, &ViewOptions::shows_statistics>("Statistics", "I"),
      grouped({"The next buffer or image", "6", show_next_memory, has_own_kernel}),
      {"Start afresh", "F5", [](App& s) { ++s.view.forgettings; }},
      {"Print at a pixel…", "X", [](App& s) { s.view.picks_print_pixel = true; }, has_own_kernel},
      grouped({"Compare with the path tracer", "V",
               [](App& s) { s.comparison.is_traced() ? s.comparison.stop() : compare_with_tracer(s); },
               nullptr, [](App& s) { return s.comparison.is_traced(); }}),
      {"Compare with a picture…", "Shift+V", ask_for_reference},
      grouped({"Less depth", "[", [](App& s) { change_depth(s, -1); }}),
      {"More depth", "]", [](App& s) { change_depth(s, 1); }},
      {"Whitted shadows", "S", [](App& s) { toggle_argument(s, "shadows"); }, is_whitted},
      {"Whitted reflections", "R", [](App& s) { toggle_argument(s, "reflections"); }, is_whitted},
  };
}

std::vector<Command> view_commands() {
  constexpr auto view = &App::view;
  constexpr auto preferences = &App::preferences;
  return {
      {"Frame the selection", "F", [](App& s) { s.workspace.frame(s.selection.item); }},
      {"Frame all", "Home", [](App& s) { s.workspace.frame(std::nullopt); }},
      grouped(mode_command<ViewMode::color>("Picture", "1")),
      switch_command<view, &ViewOptions::is_raster>("Raster preview", "D"),
      {"Wireframe", "W",
       [](App& s) {
         s.view.has_wires = !(s.view.has_wires && s.view.is_raster);
         s.view.is_raster = true;
       },
       nullptr, [](App& s) { return s.view.has_wires && s.view.is_raster; }},
      switch_command<view, &ViewOptions::shows_cage>("The selection's cage", "C"),
      grouped({"Denoise", "O", [](App& s) { s.set_denoising(!s.denoises()); }, nullptr,
               [](App& s) { return s.denoises(); }}),
      switch_command<view, &ViewOptions::is_paused>("Pause", "P"),
      switch_command<preferences, &Preferences::shows_frame>("The render's frame", "B"),
      grouped({"Play the animation", "Space", [](App& s) { s.timeline.toggle(); }, is_animated,
               [](App& s) { return s.timeline.is_playing(); }}),
      {"A step back in time", ",", [](App& s) { s.timeline.step(-1); }, is_animated},
      {"A step on in time", ".", [](App& s) { s.timeline.step(1); }, is_animated},
      grouped(switch_command<preferences, &Preferences::shows_sidebar>("Sidebar", "N")),
      switch_command<view, &ViewOptions::shows_panels>("All panels", "Tab"),
      {"Larger interface", "Ctrl+=", [](App& s) { zoom_interface(s, 0.125f); }, always},
      {"Smaller interface", "Ctrl+-", [](App& s) { zoom_interface(s, -0.125f); }, always},
  };
}

}  // namespace

std::string name_of_keys(const display::KeyPress& press) {
  static const std::map<int, std::string> named{{GLFW_KEY_TAB, "Tab"},       {GLFW_KEY_HOME, "Home"},
                                                {GLFW_KEY_END, "End"},       {GLFW_KEY_SPACE, "Space"},
                                                {GLFW_KEY_DELETE, "Delete"}, {GLFW_KEY_ESCAPE, "Escape"}};
  std::string name = press.modifiers & GLFW_MOD_CONTROL ? "Ctrl+" : "";
  if (press.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) name += "Alt+";
  if (press.modifiers & GLFW_MOD_SHIFT) name += "Shift+";
  if (press.key >= GLFW_KEY_F1 && press.key <= GLFW_KEY_F12)
    return fmt::format("{}F{}", name, press.key - GLFW_KEY_F1 + 1);
  if (named.contains(press.key)) return name + named.at(press.key);
  name += press.key <= GLFW_KEY_GRAVE_ACCENT ? char(press.key) : '?';
  return name == "Ctrl+Y" ? "Ctrl+Shift+Z" : name;
}

const std::vector<Menu>& menus() {
  static const std::vector<Menu> all{
      {"File", file_commands()},
      {"Edit", edit_commands()},
      {"Add", add_commands()},
      {"View", view_commands()},
      {"Render", render_commands()},
      {"Developer", developer_commands()},
      {"Help", {switch_command<&App::view, &ViewOptions::shows_keys>("Keys", "F1")}}};
  return all;
}

const Command& command_named(std::string_view label) {
  for (const Menu& menu : menus())
    for (const Command& command : menu.commands)
      if (command.label == label) return command;
  throw Error("there is no command {}", label);
}

void run_shortcut(App& app, const display::KeyPress& press) {
  const std::string keys = name_of_keys(press);
  if (press.is_repeat && !keys.ends_with('Z') &&
      std::string_view("[],.").find(keys) == std::string_view::npos)
    return;
  for (const Menu& menu : menus())
    for (const Command& command : menu.commands)
      if (command.keys == keys && command.can_run(app)) {
        app.attempt([&] { command.run(app); });
        return;
      }
}

}  // namespace raykiln::viewer::ui
