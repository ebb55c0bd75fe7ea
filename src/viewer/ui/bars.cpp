// The menu bar, the status bar, and the toolbar over the image.
#include "viewer/file_actions.h"
#include "viewer/ui/commands.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void draw_recent_menu(App& app) {
  if (!ImGui::BeginMenu("Open recent", !app.preferences.recent_files.empty())) return;
  for (const Path& file : app.preferences.recent_files) {
    ImGui::PushID(&file);
    if (list_row(file.filename().string(), false, 0, file.parent_path().string())) open_files(app, {file});
    ImGui::PopID();
  }
  ImGui::EndMenu();
}

void draw_menu(App& app, const Menu& menu) {
  if (!ImGui::BeginMenu(menu.name)) return;
  draw_commands(app, menu.commands);
  ImGui::EndMenu();
}

void draw_progress(const App& app, const InteractiveRender& live) {
  const int samples = live.stats().samples, goal = app.scene().render.spp;
  if (app.view.is_raster) return text("Raster preview");
  if (const ViewMode mode = app.display.image()->mode; mode > ViewMode::color && mode < ViewMode::noise)
    return text("First hits");
  if (live.is_live()) return text(app.view.is_paused ? "Paused" : "Live");
  const vec2 corner = from_im(ImGui::GetCursorScreenPos()) + vec2(0, scaled(6)), size(scaled(90), scaled(5));
  const vec2 done(std::min(float(samples) / float(goal), 1.f), 1);
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(im(corner), im(corner + size), display::field_color, size.y);
  if (samples > 0) list->AddRectFilled(im(corner), im(corner + size * done), display::accent_color, size.y);
  ImGui::Dummy(im(size));
  ImGui::SameLine();
  text(fmt::format("{} / {} samples{}", samples, goal, app.view.is_paused ? ", paused" : ""));
}

std::string describe_pixel(const App& app, ViewMode mode) {
  const vec4 value = app.probed_value;
  const std::string place = fmt::format("{}, {}    ", app.probed_pixel->x, app.probed_pixel->y);
  if (mode == ViewMode::depth)
    return place + (value.w > 0 ? fmt::format("depth {:.5g}", value.x) : "background");
  if (mode == ViewMode::noise) return place + fmt::format("error {:.2f}%", 100 * value.x);
  if (mode == ViewMode::memory)
    return place + fmt::format("{:.7g}   {:.7g}   {:.7g}", value.x, value.y, value.z);
  const char* names = mode == ViewMode::normal ? "XYZ" : "RGB";
  return place +
         fmt::format("{} {:.3f}   {} {:.3f}   {} {:.3f}", names[0], value.x, names[1], value.y, names[2],
                     value.z) +
         (mode == ViewMode::color && value.w != 1 ? fmt::format("   A {:.3f}", value.w) : "");
}

void command_button(App& app, std::string_view label, const char* help) {
  const Command& command = command_named(label);
  if (lit_button(command.label, command.is_on && command.is_on(app))) app.attempt([&] { command.run(app); });
  tooltip(fmt::format("{} ({})", help, command.keys));
  ImGui::SameLine(0, scaled(3));
}

}  // namespace

void draw_commands(App& app, const std::vector<Command>& commands) {
  for (const Command& command : commands) {
    if (command.starts_group && &command != commands.data()) ImGui::Separator();
    if (ImGui::MenuItem(command.label, std::string(command.keys).c_str(), command.is_on && command.is_on(app),
                        command.can_run(app)))
      app.attempt([&] { command.run(app); });
    if (command.run == ask_to_open) draw_recent_menu(app);
  }
}

void command_row(App& app, std::initializer_list<const char*> labels) {
  const auto pressed = button_row(labels);
  if (!pressed) return;
  const Command& command = command_named(labels.begin()[*pressed]);
  if (command.can_run(app)) app.attempt([&] { command.run(app); });
}

float draw_menu_bar(App& app) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {scaled(7), scaled(6)});
  const float height = ImGui::GetFrameHeight();
  const bool is_shown = ImGui::BeginMainMenuBar();
  ImGui::PopStyleVar();
  if (!is_shown) return 0;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(10), scaled(6)});
  ImGui::PushStyleColor(ImGuiCol_Header, display::field_color);
  for (const Menu& menu : menus()) draw_menu(app, menu);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  ImGui::EndMainMenuBar();
  return height;
}

void draw_status_bar(App& app, vec2 corner, vec2 size) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(10), scaled(4)});
  begin_panel("status", corner, size, display::bar_color);
  ImGui::PopStyleVar();
  ImGui::PushStyleColor(ImGuiCol_Text, display::label_color);
  const InteractiveRender* live = app.interactive.render();
  if (app.display.image() && app.has_image) {
    const compute::DeviceInfo& device = live->device().info();
    draw_progress(app, *live);
    if (size.x > scaled(900)) {
      ImGui::SameLine(scaled(300));
      text(app.probed_pixel         ? describe_pixel(app, app.display.image()->mode)
           : live->follows_camera() ? "Drag to orbit, click to select, F1 for all keys"
                                    : "F1 shows the keys");
    }
    if (size.x > scaled(560))
      text_ending_at(size.x - scaled(10), device.is_gpu ? device.name : "On the processor");
    tooltip(fmt::format("{}, {}\n{} × {} in {:.1f} ms, {}", device.id(), device.name,
                        app.display.image()->size.x, app.display.image()->size.y,
                        1e3 * app.frame_log.image_seconds.recent_mean(),
                        app.display.image()->color->is_shared() ? "shared with OpenGL" : "copied to OpenGL"));
  } else {
    text("F1 shows the keys");
  }
  ImGui::PopStyleColor();
  ImGui::End();
}

void draw_toolbar(App& app, const Viewport& viewport) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(4), scaled(4)});
  begin_overlay("toolbar", viewport.corner + scaled(8), {0, 0});
  ImGui::PopStyleVar();
  ImGui::PushStyleColor(ImGuiCol_Button, 0u);
  command_button(app, "Render", "Renders the final picture");
  if (app.view.mode != ViewMode::color || app.view.memory || app.view.is_raster)
    command_button(app, "Picture", "Back to the rendered picture");
  if (app.scene().kernel.is_path_tracer())
    command_button(app, "Denoise", "Smooths away the noise, in the view and in the pictures that you save");
  if (app.selection.item) {
    ImGui::SameLine(0, scaled(18));
    command_button(app, "Move", "Drag an arrow, or the middle");
    command_button(app, "Rotate", "Drag a ring; Ctrl turns in steps");
    command_button(app, "Scale", "Drag a handle, or the middle for all three");
  }
  ImGui::PopStyleColor();
  ImGui::End();
}

}  // namespace raykiln::viewer::ui
