#include "viewer/file_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void choose_device(InteractiveView& interactive) {
  const compute::DeviceInfo* now = interactive.render() ? &interactive.render()->device().info() : nullptr;
  property_label("Device", "Where the picture is traced. It can be switched at any time.");
  if (!begin_combo("##device", now ? now->id() + "  " + now->name : "None")) return;
  const compute::DeviceList& list = interactive.devices().list();
  if (list_row("Automatic", interactive.devices().choice() == "auto")) interactive.devices().choose("auto");
  for (const compute::DeviceInfo& device : list.devices) {
    ImGui::PushID(&device);
    if (list_row(device.name, interactive.devices().choice() == device.id(), 0, device.id()))
      interactive.devices().choose(device.id());
    ImGui::PopID();
  }
  if (list.devices.empty() && list.missing.empty()) ImGui::TextDisabled("Looking for devices");
  for (const compute::MissingBackend& missing : list.missing) {
    ImGui::TextDisabled("No %s", backend_name(missing.backend));
    tooltip(missing.reason);
  }
  ImGui::EndCombo();
}

void describe_display(const App& app) {
  property_text("Frame time", fmt::format("{:.1f} ms", 1e3 * app.frame_log.image_seconds.recent_mean()),
                "The window's time for a new picture, up to the buffer swap.");
  const ShownImage* image = app.display.image();
  if (!image) return;
  const bool is_shared = image->color->is_shared();
  property_text("Display", is_shared ? "Shared with OpenGL" : "Copied to OpenGL",
                is_shared ? "Kernels write the window's texture itself." : image->copy_reason);
  if (!is_shared) wrapped_text(image->copy_reason, ImGui::GetColorU32(ImGuiCol_TextDisabled));
}

}  // namespace

void draw_render_tab(App& app) {
  RenderSettings render = app.scene().render;
  FilmSettings film = app.scene().film;
  Camera camera = app.scene().camera;
  SectionEditor render_editor(app, {SectionKind::render}, &render);
  SectionEditor film_editor(app, {SectionKind::film}, &film);
  render_editor.edit({"spp", "bounces", "glass_bounces", "caustics"});
  film_editor.edit({"exposure", "tonemap"});
  SectionEditor(app, {SectionKind::camera}, &camera).edit({"fov"});
  ImGui::BeginDisabled(app.interactive.has_faulted());
  choose_device(app.interactive);
  ImGui::EndDisabled();
  describe_display(app);
  if (!folding_heading("Output", true)) return;
  render_editor.edit_the_rest();
  film_editor.edit_the_rest();
  if (button_row({"Render to a file…"})) ask_to_render(app);
}

}  // namespace raykiln::viewer::ui
