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

/// Runs the first possible command of these keys.
void run_shortcut(App& app, const display::KeyPress& press);

}  // namespace raykiln::viewer::ui
