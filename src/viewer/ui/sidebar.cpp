#include "viewer/ui/sidebar.h"

#include <algorithm>

#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

/// Each tab is as wide as its name, and an equal share of the rest.
size_t tab_row(size_t shown) {
  constexpr std::array names{"Item", "Library", "Light", "Camera", "Render", "Kernel"};
  float spare = ImGui::GetContentRegionAvail().x;
  for (const char* name : names) spare -= ImGui::CalcTextSize(name).x;
  size_t chosen = shown;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 0);
    if (lit_button(names[i], i == shown, {ImGui::CalcTextSize(names[i]).x + spare / names.size(), 0}))
      chosen = i;
  }
  return chosen;
}

constexpr size_t item_tab = 0, kernel_tab = 5;
constexpr void (*tabs[])(App&) = {draw_item_tab,   draw_library_tab, draw_world_tab,
                                  draw_camera_tab, draw_render_tab,  draw_kernel_tab};

/// Returns whether it is being dragged.
bool splitter(const char* id, vec2 size, ImGuiMouseCursor cursor) {
  ImGui::InvisibleButton(id, im(max(size, vec2(1))));
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(cursor);
  return ImGui::IsItemActive();
}

}  // namespace

/// Shows the tab that the user will want next.
void Sidebar::follow_session(const App& app) {
  const bool is_new = std::exchange(seen_selection_, app.selection.changes) != app.selection.changes;
  // Giving a material selects its object, and the next one is wanted from the same place.
  if (is_new && app.selection.item && !app.selection.keeps_tab) tab_ = item_tab;
  const KernelSettings& kernel = app.scene().kernel;
  const Path name = kernel.is_path_tracer() ? Path() : kernel.file.empty() ? Path(kernel.name) : kernel.file;
  if (std::exchange(seen_kernel_, name) != name && !name.empty()) tab_ = kernel_tab;
}

void Sidebar::draw(App& app, vec2 corner, vec2 size) {
  Preferences& preferences = app.preferences;
  follow_session(app);
  begin_panel("sidebar", corner, size, display::panel_color);
  // A kernel on its own has nothing to list.
  if (!app.scene().objects.empty() || !app.workspace.assembly().lights.empty()) {
    ImGui::BeginChild("outliner", {0, std::floor(preferences.outliner_share * size.y)});
    outliner_.draw(app);
    ImGui::EndChild();
    const float line = ImGui::GetCursorScreenPos().y + scaled(2);
    ImGui::GetWindowDrawList()->AddLine({corner.x, line}, {corner.x + size.x, line}, display::field_color);
    if (splitter("height", {ImGui::GetContentRegionAvail().x, scaled(6)}, ImGuiMouseCursor_ResizeNS))
      preferences.outliner_share =
          std::clamp(preferences.outliner_share + ImGui::GetIO().MouseDelta.y / size.y, 0.08f, 0.8f);
  }
  ImGui::PushStyleColor(ImGuiCol_Button, 0u);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, scaled(4)});
  tab_ = tab_row(tab_);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::Spacing();
  ImGui::PushID(int(tab_));
  ImGui::BeginChild("tab");
  tabs[tab_](app);
  ImGui::EndChild();
  ImGui::PopID();

  ImGui::PushClipRect(im(corner), im(corner + size), false);
  ImGui::SetCursorScreenPos(im(corner));
  if (splitter("width", {scaled(6), size.y}, ImGuiMouseCursor_ResizeEW))
    preferences.sidebar_width =
        std::clamp((corner.x + size.x - ImGui::GetMousePos().x) / scaled(1), 260.f, 900.f);
  ImGui::PopClipRect();
  ImGui::End();
}

}  // namespace raykiln::viewer::ui
