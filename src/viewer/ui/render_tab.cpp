#include "viewer/file_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void choose_device(Engine& engine) {
  const compute::DeviceInfo* now = engine.picture() ? &engine.picture()->device().info() : nullptr;
  property_label("Device", "Where the picture is traced. It can be switched at any time.");
  if (!begin_combo("##device", now ? now->id() + "  " + now->name : "None")) return;
  const compute::DeviceList& list = engine.devices().list();
  if (list_row("Automatic", engine.devices().choice() == "auto")) engine.devices().choose("auto");
  for (const compute::DeviceInfo& device : list.devices) {
    ImGui::PushID(&device);
    if (list_row(device.name, engine.devices().choice() == device.id(), 0, device.id()))
      engine.devices().choose(device.id());
    ImGui::PopID();
  }
  if (list.devices.empty() && list.missing.empty()) ImGui::TextDisabled("Looking for devices");
  for (const compute::MissingBackend& missing : list.missing) {
    ImGui::TextDisabled("No %s", backend_name(missing.backend));
    tooltip(missing.reason);
  }
  ImGui::EndCombo();
}

void describe_display(const Session& session) {
  property_text("Frame time", fmt::format("{:.1f} ms", 1e3 * session.frame_log.picture_seconds.recent_mean()),
                "The window's time for a new picture, up to the buffer swap.");
  const LivePicture* live = session.engine.picture();
  if (!live || !live->shown().canvas) return;
  const display::SharedTexture& frame = *live->shown().canvas->frame;
  property_text("Display", frame.is_shared() ? "Shared with OpenGL" : "Copied to OpenGL",
                frame.is_shared() ? "Kernels write the window's texture itself." : frame.copy_reason());
  if (!frame.is_shared()) wrapped_text(frame.copy_reason(), ImGui::GetColorU32(ImGuiCol_TextDisabled));
}

}  // namespace

void draw_render_tab(Session& session) {
  RenderSettings render = session.scene().render;
  FilmSettings film = session.scene().film;
  Camera camera = session.scene().camera;
  SectionEditor render_editor(session, {SectionKind::render}, &render);
  SectionEditor film_editor(session, {SectionKind::film}, &film);
  render_editor.edit({"spp", "bounces"});
  film_editor.edit({"exposure", "tonemap"});
  SectionEditor(session, {SectionKind::camera}, &camera).edit({"fov"});
  ImGui::BeginDisabled(session.engine.has_faulted());
  choose_device(session.engine);
  ImGui::EndDisabled();
  describe_display(session);
  if (!folding_heading("Output", true)) return;
  render_editor.edit_the_rest();
  film_editor.edit_the_rest();
  if (button_row({"Render to a file…"})) ask_to_render(session);
}

}  // namespace raykiln::viewer::ui
