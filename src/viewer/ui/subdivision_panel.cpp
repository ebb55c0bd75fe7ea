#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void choose_height_map(Session& session, const SectionId& model, const Path& present) {
  property_label("Height map", find_setting(SectionKind::model, "displacement")->help, !present.empty());
  const std::string label = present.empty() ? "Choose…" : present.filename().string();
  if (ImGui::Button((label + "###height map").c_str(), {-FLT_MIN, 0}))
    session.file_request = {
        .title = "Open a height map",
        .extensions = {".png", ".exr", ".jpg", ".jpeg", ".webp", ".tga", ".hdr"},
        .start = session.workspace.description().get(model).get<Path>("file").parent_path(),
        .then = [&session, model](const Path& file) {
          session.workspace.edit(model).set("displacement", file);
        }};
  if (offers_reset(!present.empty())) session.workspace.edit(model).values.erase("displacement");
}

void describe_cage(Session& session, const SectionId& item) {
  const Assembly& assembly = session.workspace.assembly();
  size_t triangles = 0;
  std::vector<SectionId> edited;
  for (const size_t index : objects_of(assembly, item)) {
    triangles += assembly.scene.objects[index].mesh->triangles.size();
    if (!assembly.scene.objects[index].pose.offsets.empty())
      edited.push_back(assembly.section_of_object(index));
  }
  property_text("Triangles", std::to_string(triangles));
  property_label("Cage", "Drag its points to shape the surface. Ctrl and a click puts one back.");
  ImGui::Checkbox("##cage", &session.view.shows_cage);
  if (edited.empty()) return;
  ImGui::SameLine();
  if (ImGui::Button("Reset points", {-FLT_MIN, 0}))
    for (const SectionId& id : edited) session.workspace.edit(id).values.erase("vertex_offsets");
}

}  // namespace

void edit_subdivision(Session& session, const SectionId& item) {
  const SectionId model{SectionKind::model, item.kind == SectionKind::model ? item.name : item.owner};
  auto settings = resolve<ModelSettings>(session.workspace.description().get(model));
  if (settings.scheme == SubdivisionScheme::bilinear) settings.crease_angle = bilinear_crease_angle;
  SectionEditor editor(session, model, &settings);
  editor.edit({"subdivide"});
  if (settings.subdivide == 0) return;
  editor.edit({"scheme", "crease_angle"});
  choose_height_map(session, model, settings.displacement);
  if (!settings.displacement.empty()) editor.edit({"displacement_scale", "displacement_middle"});
  describe_cage(session, item);
}

}  // namespace raykiln::viewer::ui
