#include "viewer/ui/outliner.h"

#include <algorithm>

#include "core/text.h"
#include "viewer/ui/swatches.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

/// An invisible button of a row's height, and its centre.
std::pair<bool, vec2> icon_button(const char* id) {
  const float side = ImGui::GetTextLineHeight();
  const vec2 centre = from_im(ImGui::GetCursorScreenPos()) + side / 2;
  return {ImGui::InvisibleButton(id, {side, side}), centre};
}

bool fold_button(bool is_folded) {
  const auto [is_pressed, centre] = icon_button("fold");
  draw_arrow(centre, !is_folded);
  return is_pressed;
}

bool eye_button(bool is_open) {
  const auto [is_pressed, centre] = icon_button("eye");
  tooltip(is_open ? "Hide" : "Show");
  const ImU32 color = ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_Text : ImGuiCol_TextDisabled);
  ImDrawList* list = ImGui::GetWindowDrawList();
  const vec2 half(scaled(6.5f), 0), lid(0, scaled(8));
  list->AddBezierQuadratic(im(centre - half), im(centre + lid), im(centre + half), color, scaled(1.2f));
  if (!is_open) return is_pressed;
  list->AddBezierQuadratic(im(centre - half), im(centre - lid), im(centre + half), color, scaled(1.2f));
  list->AddCircleFilled(im(centre), scaled(2), color);
  return is_pressed;
}

}  // namespace

void Outliner::add_group(const Row& head, const std::vector<Row>& members) {
  const std::string wanted = lowercase(search_);
  const auto matches = [&](const Row& row) { return lowercase(row.label).find(wanted) != std::string::npos; };
  const bool takes_all = wanted.empty() || (head.item && matches(head));
  const size_t first = rows_.size();

  rows_.push_back(head);
  if (!wanted.empty() || !folded_.contains(head.group))
    for (const Row& member : members)
      if (takes_all || matches(member)) rows_.emplace_back(member).is_member = true;
  if (rows_.size() == first + 1 && (!takes_all || (members.empty() && !head.item))) rows_.pop_back();
}

void Outliner::list_rows(const Workspace& workspace) {
  const Assembly& assembly = workspace.assembly();
  rows_.clear();
  std::vector<Row> members;
  for (const PlacedModel& placed : assembly.models) {
    members.clear();
    for (const Object& object :
         std::span(assembly.scene.objects).subspan(placed.first_object, placed.model->objects.size()))
      members.push_back(
          {.label = object.name,
           .item = SectionId{SectionKind::object, object.name, placed.name},
           .is_visible = object.visible,
           .material = object.materials.empty() ? "" : assembly.scene.materials[object.materials[0]].name});
    const SectionId id{SectionKind::model, placed.name};
    add_group({.label = placed.name,
               .item = id,
               .group = "model " + placed.name,
               .is_visible = workspace.is_visible(id)},
              members);
  }
  members.clear();
  for (const PlacedLight& placed : assembly.lights)
    members.push_back({.label = placed.light.name, .item = placed.section, .is_visible = placed.visible});
  add_group({.label = "Lights", .group = "lights"}, members);

  members.clear();
  for (const PlacedDecal& decal : assembly.decals) {
    const SectionId id{SectionKind::decal, decal.name};
    members.push_back({.label = decal.name, .item = id, .is_visible = workspace.is_visible(id)});
  }
  add_group({.label = "Decals", .group = "decals"}, members);

  members.clear();
  std::set<std::string> listed;
  for (const std::vector<Material>* list : {&assembly.scene.materials, &assembly.spare_materials})
    for (const Material& material : *list) {
      const SectionId id{SectionKind::material, material.name};
      const bool is_used = list == &assembly.scene.materials;
      if ((is_used || workspace.description().find(id)) && listed.insert(material.name).second)
        members.push_back(
            {.label = material.name, .item = id, .is_visible = is_used, .material = material.name});
    }
  add_group({.label = "Materials", .group = "materials"}, members);
}

void Outliner::draw_row(App& app, const Row& row) {
  const float side = ImGui::GetTextLineHeight(), left = ImGui::GetCursorPosX();
  const float right = left + ImGui::GetContentRegionAvail().x;
  const bool has_eye =
      row.item && row.item->kind != SectionKind::material && row.item->kind != SectionKind::sky;
  bool is_folding = !row.group.empty() && fold_button(folded_.contains(row.group) && search_.empty());
  if (!row.group.empty()) ImGui::SameLine();
  ImGui::SetCursorPosX(left + side * (row.is_member ? 2.5f : 1.3f));
  if (!row.material.empty())
    draw_swatch(app, row.material, from_im(ImGui::GetCursorScreenPos()) - vec2(1.3f * side, 0), side);

  ImGui::PushStyleColor(ImGuiCol_Text,
                        ImGui::GetColorU32(row.is_visible ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  ImGui::PushFont(row.is_member ? ImGui::GetFont() : display::bold_font());
  const vec2 corner = from_im(ImGui::GetWindowPos());
  ImGui::PushClipRect(im(corner), im(corner + vec2(right - 1.3f * side, ImGui::GetWindowHeight())), true);
  const bool is_pressed = list_row(row.label, row.item && row.item == app.selection.item);
  ImGui::PopClipRect();
  ImGui::PopFont();
  ImGui::PopStyleColor();
  if (row.item && row.item->kind == SectionKind::material) offer_drag(app, {row.material});
  if (is_pressed && row.item) app.select(row.item);
  if (row.item && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
    app.workspace.frame(row.item);
  is_folding = is_folding || (is_pressed && !row.item);
  if (is_folding && folded_.erase(row.group) == 0) folded_.insert(row.group);
  if (is_folding) listed_assembly_.reset();
  if (!has_eye) return;
  ImGui::SameLine(right - side);
  if (eye_button(row.is_visible)) app.workspace.set_visible(*row.item, !row.is_visible);
}

void Outliner::draw(App& app) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (text_field("##search", search_, "Search")) listed_assembly_.reset();
  const bool has_new_selection =
      std::exchange(seen_selection_, app.selection.changes) != app.selection.changes;
  if (listed_assembly_ != app.workspace.assemblies()) list_rows(app.workspace);
  listed_assembly_ = app.workspace.assemblies();

  ImGui::BeginChild("rows");
  const float pitch = ImGui::GetTextLineHeightWithSpacing();
  if (has_new_selection && app.selection.item) {
    const auto found = std::find_if(rows_.begin(), rows_.end(),
                                    [&](const Row& row) { return row.item == app.selection.item; });
    const float top = pitch * float(found - rows_.begin()), height = ImGui::GetWindowHeight();
    if (found != rows_.end() && (top < ImGui::GetScrollY() || top + pitch > ImGui::GetScrollY() + height))
      ImGui::SetScrollY(top - height / 2);
  }
  if (rows_.empty())
    text(search_.empty() ? "The scene has no models." : "Nothing has that name.", display::label_color);
  ImGuiListClipper clipper;
  clipper.Begin(int(rows_.size()), pitch);
  while (clipper.Step())
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(i);
      draw_row(app, rows_[i]);
      ImGui::PopID();
    }
  ImGui::EndChild();
}

}  // namespace raykiln::viewer::ui
