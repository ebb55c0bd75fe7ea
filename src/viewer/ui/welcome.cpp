#include <algorithm>

#include "core/resources.h"
#include "viewer/file_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/swatches.h"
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
  TileGrid grid(are_bundled ? 220 : 140, 1.6f);
  for (const Path& file : std::span(files).first(std::min<size_t>(files.size(), are_bundled ? 10 : 5))) {
    const std::string stem = file.stem().string();
    if (grid.tile(are_bundled ? app.thumbnails.bundled("scenes/" + stem)
                              : app.thumbnails.of_file(recent_thumbnail_file(file)),
                  are_bundled ? title_of(stem) : file.filename().string()))
      app.attempt([&] { open_files(app, {file}); });
    if (!are_bundled) tooltip(file.string());
  }
  ImGui::PopID();
}

}  // namespace

void draw_welcome(App& app, const Viewport& viewport) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(28), scaled(22)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(8), scaled(7)});
  const float width = std::min(scaled(840), viewport.size.x);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, viewport.size.y});
  begin_overlay("welcome", viewport.corner + viewport.size / 2.f, {0.5f, 0.5f});
  ImGui::PushFont(display::title_font());
  text("raykiln", display::accent_color);
  ImGui::PopFont();
  wrapped_text("Drop a model, a scene or a kernel on this window.", display::label_color);
  if (button_row({"Open a file…"})) ask_to_open(app);
  offer_files(app, "Try a scene", bundled_scenes(), true);
  offer_files(app, "Recent", std::vector(app.preferences.recent_files), false);
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace raykiln::viewer::ui
