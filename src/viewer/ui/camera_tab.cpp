#include "viewer/scene_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void edit_lens(App& app, SectionEditor& editor) {
  const Camera& camera = app.scene().camera;
  const double millimetres =
      focal_length_of(camera, double(app.scene().render.size.x) / app.scene().render.size.y);
  editor.edit_as("focal_length", Numbers{millimetres});
  editor.edit({"shift"});

  bool blurs = camera.aperture > 0;
  property_label("Depth of field", "Blurs what is nearer or farther than the focus.");
  if (ImGui::Checkbox("##blurs", &blurs)) {
    // An f-stop blurs nothing in a scene that is not in metres.
    const double reach = distance(camera.position, camera.target);
    if (blurs && reach > 0.1 && reach < 20)
      app.workspace.set({SectionKind::camera}, "f_stop", Numbers{reach < 2 ? 8 : 2.8});
    else
      app.workspace.set({SectionKind::camera}, "aperture", to_value(float(blurs ? reach / 100 : 0)));
  }
  if (camera.aperture <= 0) return;
  if (app.workspace.description().get({SectionKind::camera}).has("f_stop")) {
    editor.edit_as("f_stop", Numbers{millimetres / 2000 / camera.aperture});
  } else {
    editor.edit({"aperture"});
  }
  editor.edit({"focus"});
  if (button_row({"Focus on a point…"}))
    app.click_action = {"Click what should be sharp",
                        [&app](const Picked& picked) { focus_on(app, picked); }};
}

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
  heading("Lens");
  edit_lens(app, editor);
  heading("Film");
  FilmSettings film = app.scene().film;
  SectionEditor(app, {SectionKind::film}, &film).edit({"exposure", "white_balance", "tonemap"});
  heading("Cameras and views");
  list_cameras(app);
  if (const auto pressed = button_row({"Save this view", "Frame all"}))
    *pressed == 0 ? app.workspace.save_view() : app.workspace.frame(std::nullopt);
  if (!folding_heading("Placement and more", false)) return;
  ImGui::PushID("more");
  editor.edit_the_rest();
  ImGui::PopID();
}

}  // namespace raykiln::viewer::ui
