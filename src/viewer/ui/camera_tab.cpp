#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void list_cameras(App& app) {
  Workspace& workspace = app.workspace;
  const std::vector<Camera>& cameras = app.scene().cameras;
  for (size_t i = 0; i < cameras.size(); ++i) {
    const SectionId view{SectionKind::view, cameras[i].name};
    const bool is_view = workspace.description().find(view) != nullptr;
    const Camera& now = app.scene().camera;
    ImGui::PushID(int(i));
    if (list_row(cameras[i].name, cameras[i].position == now.position && cameras[i].target == now.target, 0,
                 is_view ? "saved view" : "in the model"))
      workspace.choose_camera(i);
    if (is_view && ImGui::BeginPopupContextItem("view")) {
      if (ImGui::MenuItem("Delete")) workspace.document().change().remove(view);
      ImGui::EndPopup();
    }
    ImGui::PopID();
  }
}

}  // namespace

void draw_camera_tab(App& app) {
  Camera camera = app.scene().camera;
  SectionEditor editor(app, {SectionKind::camera}, &camera);
  editor.edit({"fov", "aperture", "focus"});
  editor.edit_the_rest();
  heading("Cameras and views");
  list_cameras(app);
  if (const auto pressed = button_row({"Save this view", "Frame all"}))
    *pressed == 0 ? app.workspace.save_view() : app.workspace.frame(std::nullopt);
}

}  // namespace raykiln::viewer::ui
