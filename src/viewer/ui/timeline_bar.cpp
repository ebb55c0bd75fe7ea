// The bar under the image of an animated scene.
#include "document/names.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

/// The selected model if it has clips, or else the first that does.
const PlacedModel* clip_owner(const App& app) {
  const auto& item = app.selection.item;
  const PlacedModel* owner = nullptr;
  for (const PlacedModel& placed : app.workspace.assembly().models) {
    const bool is_selected =
        item && (item->kind == SectionKind::model ? item->name : item->owner) == placed.name;
    if (placed.model->animation && (!owner || is_selected)) owner = &placed;
  }
  return owner;
}

void choose_clip(App& app, const PlacedModel& placed) {
  const SectionId id{SectionKind::model, placed.name};
  const Words names = clip_names(*placed.model);
  const std::vector<size_t>& playing = app.scene().players[placed.player].clips;
  const std::vector<size_t> usual = placed.model->animation->default_clips();
  const auto label = [&](const std::vector<size_t>& clips) {
    return clips.empty()       ? "At rest"
           : clips.size() == 1 ? names[clips[0]]
                               : fmt::format("{} clips together", clips.size());
  };
  if (!begin_combo("##clip", label(playing))) return tooltip("The clip of " + placed.name);
  if (usual.size() > 1 && list_row(label(usual), playing == usual))
    app.workspace.edit(id).values.erase("clip");
  for (size_t i = 0; i < names.size(); ++i) {
    ImGui::PushID(int(i));
    // Two clips may have one name.
    if (list_row(names[i], playing == std::vector{i}))
      app.workspace.edit(id).set("clip",
                                 find_name_or_index(names[i], names) == i ? names[i] : std::to_string(i));
    ImGui::PopID();
  }
  if (list_row(label({}), playing.empty())) app.workspace.edit(id).set("clip", "none");
  ImGui::EndCombo();
}

}  // namespace

void draw_timeline(App& app, vec2 corner, vec2 size) {
  const float margin = (size.y - ImGui::GetFrameHeight()) / 2;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(10), margin});
  begin_panel("timeline", corner, size, display::panel_color);
  ImGui::PopStyleVar();
  Timeline& timeline = app.timeline;
  if (lit_button(timeline.is_playing() ? "Stop###play" : "Play###play", timeline.is_playing(),
                 {scaled(56), 0}))
    timeline.toggle();
  tooltip("Plays or stops the animation (Space)");

  ImGui::SameLine();
  ImGui::SetNextItemWidth(std::min(scaled(150), size.x / 4));
  choose_clip(app, *clip_owner(app));

  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const double start = 0, end = duration(app.scene());
  double time = app.scene().time;
  const std::string format = fmt::format("%.3f s of {:.3g}", end);
  if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &start, &end, format.c_str(),
                          ImGuiSliderFlags_AlwaysClamp))
    timeline.go_to(time);
  ImGui::End();
}

}  // namespace raykiln::viewer::ui
