#include <algorithm>

#include "core/resources.h"
#include "viewer/file_actions.h"
#include "viewer/kernel_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/swatches.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void offer_bundled(App& app, const char* title, const char* folder, float tile_width) {
  std::vector<Path> files;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(data_folder() / folder, missing))
    if (is_scene_file(entry.path())) files.push_back(entry.path());
  if (files.empty()) return;
  std::sort(files.begin(), files.end());
  heading(title);
  ImGui::PushID(title);
  TileGrid grid(tile_width, 1.6f);
  for (const Path& file : files) {
    const std::string stem = file.stem().string();
    const std::string name = stem == "restir"    ? "ReSTIR"
                             : stem == "bake-ao" ? "Bake AO"
                             : stem == "sdf"     ? "SDF"
                                                 : title_of(stem);
    if (grid.tile(app.thumbnails.bundled(Path(folder).filename() / stem), name))
      app.attempt([&] { open_files(app, {file}); });
  }
  ImGui::PopID();
}

void offer_recent(App& app) {
  const std::vector<Path> files = app.preferences.recent_files;
  if (files.empty()) return;
  heading("Recent");
  ImGui::PushID("recent");
  TileGrid grid(140, 1.6f);
  for (const Path& file : std::span(files).first(std::min<size_t>(files.size(), 5))) {
    if (grid.tile(app.thumbnails.of_file(recent_thumbnail_file(file)), file.filename().string()))
      app.attempt([&] { open_files(app, {file}); });
    tooltip(file.string());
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
  const auto pressed = button_row({"Open a file…", "New kernel…"});
  if (pressed == 0u) ask_to_open(app);
  if (pressed == 1u) ask_for_new_kernel(app);
  offer_bundled(app, "Try a scene", "scenes", 220);
  offer_bundled(app, "Try a kernel", "kernels/examples", 100);
  offer_recent(app);
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace raykiln::viewer::ui
