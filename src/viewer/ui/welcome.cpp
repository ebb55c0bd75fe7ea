#include <algorithm>

#include "core/resources.h"
#include "viewer/file_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

std::vector<Path> bundled_scenes() {
  std::vector<Path> files;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "scenes", missing))
    if (is_scene_file(entry.path())) files.push_back(entry.path());
  std::sort(files.begin(), files.end());
  return files;
}

void offer_files(App& app, const char* title, const std::vector<Path>& files, bool are_bundled) {
  if (files.empty()) return;
  heading(title);
  ImGui::PushID(title);
  for (size_t i = 0; i < std::min<size_t>(files.size(), 8); ++i) {
    std::string name = files[i].filename().string();
    if (are_bundled) {
      name = label_of(files[i].stem().string());
      std::replace(name.begin(), name.end(), '-', ' ');
    }
    ImGui::PushID(int(i));
    if (list_row(name, false, 0, are_bundled ? "" : files[i].parent_path().filename().string()))
      open_files(app, {files[i]});
    ImGui::PopID();
  }
  ImGui::PopID();
}

}  // namespace

void draw_welcome(App& app, const Viewport& viewport) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(28), scaled(22)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(8), scaled(7)});
  ImGui::SetNextWindowSizeConstraints({scaled(420), 0}, {scaled(420), viewport.size.y});
  begin_overlay("welcome", viewport.corner + viewport.size / 2.f, {0.5f, 0.5f});
  ImGui::PushFont(display::title_font());
  text("raykiln", display::accent_color);
  ImGui::PopFont();
  wrapped_text("Drop a model, a scene or a kernel on this window.", display::label_color);
  if (button_row({"Open a file…"})) ask_to_open(app);
  offer_files(app, "Try a scene", bundled_scenes(), true);
  offer_files(app, "Recent", app.preferences.recent_files, false);
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace raykiln::viewer::ui
