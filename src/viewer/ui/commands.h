#pragma once

#include "display/input_queue.h"
#include "viewer/app.h"

namespace raykiln::viewer::ui {

/// Something that the user can ask for. The menus, the keys and the sheet of keys are all made from these.
struct Command {
  const char* label;
  /// As the user reads it: "Ctrl+Shift+S", "F", "Tab". It is also what is matched.
  std::string_view keys;
  void (*run)(App&);
  bool (*is_possible)(App&) = nullptr;  ///< Absent: whenever a scene is open.
  bool (*is_on)(App&) = nullptr;
  bool starts_group = false;

  bool can_run(App& app) const { return is_possible ? is_possible(app) : app.workspace.has_scene(); }
};

struct Menu {
  const char* name;
  std::vector<Command> commands;
};

const std::vector<Menu>& menus();

/// Part of the Edit menu.
const std::vector<Command>& material_commands();
std::vector<Command> add_commands();
std::vector<Command> item_commands();

/// As items of the menu that is open.
void draw_commands(App& app, const std::vector<Command>& commands);
/// As a row of buttons, by their labels.
void command_row(App& app, std::initializer_list<const char*> labels);
const Command& command_named(std::string_view label);

inline Command grouped(Command command) {
  command.starts_group = true;
  return command;
}

std::string name_of_keys(const display::KeyPress& press);
/// Runs the first possible command of these keys.
void run_shortcut(App& app, const display::KeyPress& press);

}  // namespace raykiln::viewer::ui
