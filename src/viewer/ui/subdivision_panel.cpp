#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void choose_height_map(App& app, const SectionId& model, const Path& present) {
  property_label("Height map", find_setting(SectionKind::model, "displacement")->help, !present.empty());
  const std::string label = present.empty() ? "Choose…" : present.filename().string();
  if (ImGui::Button((label + "###height map").c_str(), {-FLT_MIN, 0}))
    app.file_request = {
        .title = "Open a height map",
        .extensions = {".png", ".exr", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff", ".hdr"},
        .start = app.workspace.description().get(model).get<Path>("file").parent_path(),
        .then = [&app, model](const Path& file) { app.workspace.edit(model).set("displacement", file); }};
  if (offers_reset(!present.empty())) app.workspace.edit(model).values.erase("displacement");
}

void describe_cage(App& app, const SectionId& item) {
  const Assembly& assembly = app.workspace.assembly();
  size_t triangles = 0;
  std::vector<SectionId> edited;
  for (const size_t index : objects_of(assembly, item)) {
    triangles += assembly.scene.objects[index].mesh->triangles.size();
    if (!assembly.scene.objects[index].pose.offsets.empty())
      edited.push_back(assembly.section_of_object(index));
  }
  property_text("Triangles", std::to_string(triangles));
  property_label("Cage", "Drag its points to shape the surface. Ctrl and a click puts one back.");
  ImGui::Checkbox("##cage", &app.view.shows_cage);
  if (edited.empty()) return;
  ImGui::SameLine();
  if (ImGui::Button("Reset points", {-FLT_MIN, 0}))
    for (const SectionId& id : edited) app.workspace.edit(id).values.erase("vertex_offsets");
}

}  // namespace

void edit_subdivision(App& app, const SectionId& item) {
  const SectionId model{SectionKind::model, item.kind == SectionKind::model ? item.name : item.owner};
  auto settings = resolve<ModelSettings>(app.workspace.description().get(model));
  if (settings.scheme == SubdivisionScheme::bilinear) settings.crease_angle = bilinear_crease_angle;
  SectionEditor editor(app, model, &settings);
  editor.edit({"subdivide"});
  if (settings.subdivide == 0) return;
  editor.edit({"scheme", "crease_angle"});
  choose_height_map(app, model, settings.displacement);
  if (!settings.displacement.empty()) editor.edit({"displacement_scale", "displacement_middle"});
  describe_cage(app, item);
}

}  // namespace raykiln::viewer::ui
