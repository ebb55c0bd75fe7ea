#include "viewer/ui/commands.h"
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
  render.denoise = app.denoises();
  SectionEditor editor(app, {SectionKind::render}, &render);
  editor.edit({"size", "spp", "denoise"});
  command_row(app, {"Render", "Render to a file…"});
  ImGui::Spacing();
  if (folding_heading("Light paths", false)) editor.edit_the_rest();
  if (!folding_heading("Device and driver", false)) return;
  ImGui::BeginDisabled(app.interactive.has_faulted());
  choose_device(app.interactive);
  ImGui::EndDisabled();
  describe_display(app);
}

}  // namespace raykiln::viewer::ui
