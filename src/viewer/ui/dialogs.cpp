#include <GLFW/glfw3.h>

#include "viewer/file_actions.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/commands.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void key_line(std::string_view keys, std::string_view meaning) {
  const float left = ImGui::GetCursorPosX();
  text(keys == "`" ? "Backquote" : keys, display::accent_color);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + scaled(104));
  text(meaning);
}

void list_keys(const Menu& menu) {
  heading(menu.name);
  for (const Command& command : menu.commands)
    if (!command.keys.empty()) key_line(command.keys, command.label);
}

void draw_key_sheet(App& app, int key) {
  if (!begin_dialog("keys", "Mouse and keys", 1200)) return;
  ImGui::Columns(4, nullptr, false);
  heading("In the picture");
  key_line("Drag", "Orbit");
  key_line("Middle drag", "Pan; or Shift and drag");
  key_line("Wheel", "Zoom towards the cursor");
  key_line("Right drag", "Look around");
  key_line("  with W A S D", "Fly; Shift is faster");
  key_line("  with Q E", "Sink and rise");
  key_line("Click", "Select");
  key_line("Ctrl+click", "Focus there");
  heading("On a value");
  key_line("Ctrl+click", "Type it");
  key_line("Right click", "Reset it");
  list_keys(menus()[0]);
  for (size_t menu = 1; menu + 1 < menus().size(); ++menu) {
    if (menu % 2 == 1) ImGui::NextColumn();
    list_keys(menus()[menu]);
  }
  ImGui::Columns();
  ImGui::Spacing();
  if (button_row({"Close"}) || key == GLFW_KEY_F1 || key == GLFW_KEY_ESCAPE) {
    app.view.shows_keys = false;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void ask_about_edits(App& app, int key) {
  if (!begin_dialog("unsaved", "Save your edits?", 380)) return;
  wrapped_text("The scene has changes that are not in a file yet.", display::label_color);
  ImGui::Spacing();
  constexpr size_t save = 0, discard = 1, cancel = 2;
  std::optional<size_t> answer = button_row({"Save", "Don't save", "Cancel"}, save);
  if (key == GLFW_KEY_ENTER) answer = save;
  if (key == GLFW_KEY_D) answer = discard;
  if (key == GLFW_KEY_ESCAPE) answer = cancel;
  if (answer) {
    const auto action = std::exchange(app.after_unsaved_edits, nullptr);
    if (answer == save) app.attempt([&] { save_scene(app, action); });
    if (answer == discard) app.attempt(action);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void ask_about_trust(App& app, int key) {
  if (!begin_dialog("trust", "Trust this folder?", 480)) return;
  wrapped_text(log::printable(real_folder_of(app.trust_question).string()), display::accent_color);
  if (app.interactive.awaits_consent())
    wrapped_text(log::printable(app.trust_question.filename().string()) +
                 " brings code of its own, which would run with your rights on this CPU device.");
  wrapped_text("From then on, the scenes and models in it may run their kernels, and read files anywhere.",
               display::label_color);
  ImGui::Spacing();
  constexpr size_t trust = 0, cancel = 1;
  // Enter is too easily pressed by habit.
  std::optional<size_t> answer = button_row({"Trust (T)", "Not now"});
  if (key == GLFW_KEY_T) answer = trust;
  if (key == GLFW_KEY_ESCAPE) answer = cancel;
  if (answer) {
    const Path file = std::exchange(app.trust_question, {});
    if (answer == trust) app.workspace.trust_folder_of(file);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void ask_about_picture(App& app, int key) {
  if (!begin_dialog("picture", "Use " + log::printable(app.dropped_picture->file.filename().string()) + " as",
                    440))
    return;
  const std::optional<size_t> answer = button_row({"Texture", "Decal", "Background", "Cancel"});
  if (answer || key == GLFW_KEY_ESCAPE) {
    const DroppedPicture picture = *std::exchange(app.dropped_picture, std::nullopt);
    if (answer && answer <= size_t(PictureRole::background))
      app.attempt([&] { use_picture(app, picture, PictureRole(*answer)); });
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace

void draw_dialogs(App& app, int key) {
  if (app.after_unsaved_edits)
    ask_about_edits(app, key);
  else if (app.dropped_picture)
    ask_about_picture(app, key);
  else if (!app.trust_question.empty())
    ask_about_trust(app, key);
  else if (app.view.shows_keys)
    draw_key_sheet(app, key);
}

}  // namespace raykiln::viewer::ui
