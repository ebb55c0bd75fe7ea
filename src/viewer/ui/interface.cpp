#include "viewer/ui/interface.h"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>

#include "viewer/ui/commands.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/swatches.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer {
namespace {

using namespace ui;

/// The largest size of this aspect that fits.
vec2 fitted_into(vec2 room, ivec2 shape) {
  const float scale = std::min(room.x / float(shape.x), room.y / float(shape.y));
  return max(round(vec2(shape) * scale), vec2(1));
}

/// Dims what a render would leave out.
void dim_outside_frame(const Viewport& viewport, ivec2 render_size) {
  const vec2 margin = (viewport.size - fitted_into(viewport.size, render_size)) / 2.f;
  if (margin.x < 1 && margin.y < 1) return;
  const vec2 strip = margin.x > margin.y ? vec2(margin.x, viewport.size.y) : vec2(viewport.size.x, margin.y);
  for (const vec2 corner : {viewport.corner, viewport.corner + viewport.size - strip})
    ImGui::GetBackgroundDrawList()->AddRectFilled(im(corner), im(corner + strip), IM_COL32(0, 0, 0, 110));
}

}  // namespace

void Interface::draw(App& app, const display::InputQueue& input) {
  const bool has_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  const bool takes_keys = !has_popup && !ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown();
  int dialog_key = 0;
  Words render_keys;
  for (const display::KeyPress& press : input.presses()) {
    // The render window leaves only these to the menus' commands.
    const std::string keys = name_of_keys(press);
    if (takes_keys && app.render_window.is_open && !keys.ends_with("F12") && keys != "Ctrl+Q") {
      if (!press.is_repeat) render_keys.push_back(keys);
    } else if (takes_keys) {
      run_shortcut(app, press);
    }
    if (has_popup && !press.is_repeat) dialog_key = press.key;
  }
  if (dialog_key == GLFW_KEY_ESCAPE) ImGui::ClosePopupsExceptModals();
  if (app.render_window.is_open) {
    viewport_.hovered_place.reset();
    render_panel_.draw(app, render_keys);
  } else {
    lay_out(app);
    if (app.workspace.has_scene())
      draw_over_image(app, input);
    else if (!app.workspace.is_busy())
      draw_welcome(app, viewport_);
    draw_dragged_material(app);
  }
  draw_messages(app, viewport_);
  if (app.file_request)
    file_dialog_.draw(app, dialog_key);
  else
    draw_dialogs(app, dialog_key);
}

bool Interface::is_editing() const {
  return ImGui::IsAnyMouseDown() || ImGui::IsAnyItemActive() || viewport_input_.is_zooming();
}

void Interface::lay_out(App& app) {
  vec2 corner(0), size = from_im(ImGui::GetIO().DisplaySize);
  if (app.view.shows_panels) {
    const float status_height = std::round(scaled(24));
    corner.y = std::round(draw_menu_bar(app));
    size.y -= corner.y + status_height;
    draw_status_bar(app, {0, corner.y + size.y}, {size.x, status_height});
    // The room is kept while the first scene loads, so that its image need not start twice.
    if (app.preferences.shows_sidebar && (app.workspace.has_scene() || app.workspace.is_busy())) {
      const float width = std::round(std::min(scaled(app.preferences.sidebar_width), 0.6f * size.x));
      size.x -= width;
      if (app.workspace.has_scene()) sidebar_.draw(app, {size.x, corner.y}, {width, size.y});
    }
    if (!app.scene().players.empty()) {
      const float height = std::round(scaled(36));
      size.y -= height;
      draw_timeline(app, {0, corner.y + size.y}, {size.x, height});
    }
  }
  place_viewport(app, corner, max(size, vec2(1)));
}

void Interface::place_viewport(const App& app, vec2 corner, vec2 size) {
  const Scene& scene = app.scene();
  const InteractiveRender* live = app.interactive.render();
  const std::optional<ivec2> fixed = live ? live->fixed_size() : std::nullopt;
  viewport_.size = fixed ? fitted_into(size, *fixed) : size;
  viewport_.corner = corner + floor((size - viewport_.size) / 2.f);
  viewport_.pixels = {ivec2(viewport_.corner), ivec2(viewport_.size)};
  viewport_.unit = scaled(1);
  viewport_.camera = covering(scene.camera, double(scene.render.size.x) / scene.render.size.y,
                              viewport_.size.x / viewport_.size.y);
}

void Interface::draw_over_image(App& app, const display::InputQueue& input) {
  const Scene& scene = app.scene();
  const InteractiveRender* live = app.interactive.render();
  const bool has_geometry =
      !scene.objects.empty() && !scene.kernel.plain && (!live || live->follows_camera());
  if (app.preferences.shows_frame && has_geometry) dim_outside_frame(viewport_, scene.render.size);
  viewport_input_.update(app, input, viewport_);
  if (app.view.shows_panels && has_geometry) draw_toolbar(app, viewport_);
  draw_kernel_overlays(app, viewport_);
  if (app.comparison.is_on()) draw_comparison(app, viewport_);
  if (app.view.shows_statistics) draw_statistics(app, viewport_);
}

std::string window_title(App& app) {
  const Document& document = app.workspace.document();
  const std::vector<Path>& inputs = app.workspace.opened_inputs();
  const Path& file = document.stored().file.empty() && !inputs.empty() ? inputs[0] : document.stored().file;
  if (file.empty()) return "raykiln";
  return fmt::format("{}{} - raykiln", file.filename().string(), document.has_unsaved_edits() ? " *" : "");
}

}  // namespace raykiln::viewer
