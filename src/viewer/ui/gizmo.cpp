#include "viewer/ui/gizmo.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

constexpr int middle_handle = 3;
constexpr float arm_length = 84, grab_distance = 8;
constexpr ImU32 handle_colors[] = {IM_COL32(240, 84, 84, 255), IM_COL32(132, 204, 64, 255),
                                   IM_COL32(72, 144, 250, 255), IM_COL32(235, 235, 235, 255)};

using Line = std::vector<vec2>;

dvec3 axis_of(const Placement& placement, Tool tool, int handle) {
  return tool == Tool::scale ? placement.scale_axes[handle] : dvec3(dmat4(1)[handle]);
}

/// The tool, or another if the item cannot be changed that way.
Tool tool_for(const Placement& placement, Tool wanted) {
  if ((wanted == Tool::turn && placement.can_turn) || (wanted == Tool::scale && placement.can_scale))
    return wanted;
  return placement.can_move ? Tool::move : Tool::turn;
}

/// A handle on the screen. It is empty where it cannot be used, such as an arm that points at the viewer.
Line handle_line(const Placement& placement, Tool tool, int handle, const Viewport& viewport) {
  const Camera& camera = viewport.camera;
  const auto centre = viewport.point_of(placement.pivot);
  if (!centre) return {};
  if (handle == middle_handle) return tool == Tool::turn ? Line() : Line{*centre, *centre};
  const double reach =
      half_height_at(camera, depth_of(camera, placement.pivot)) * 2 * scaled(arm_length) / viewport.size.y;
  const dvec3 axis = axis_of(placement, tool, handle);
  if (tool != Tool::turn) {
    const auto tip = viewport.point_of(placement.pivot + axis * reach);
    if (!tip || distance(*tip, *centre) < scaled(20)) return {};
    return {*centre + normalize(*tip - *centre) * scaled(14), *tip};
  }
  constexpr int steps = 64;
  const dvec3 arm = axis_of(placement, tool, (handle + 1) % 3) * reach;
  Line ring;
  for (int step = 0; step <= steps; ++step)
    if (const auto point =
            viewport.point_of(placement.pivot + turned(arm, axis, 2 * std::numbers::pi * step / steps)))
      ring.push_back(*point);
  return ring;
}

float distance_to_line(const Line& line, vec2 point) {
  float least = FLT_MAX;
  for (size_t i = 1; i < line.size(); ++i) {
    const vec2 along = line[i] - line[i - 1];
    const float share =
        std::clamp(dot(point - line[i - 1], along) / std::max(dot(along, along), 1e-6f), 0.f, 1.f);
    least = std::min(least, distance(point, line[i - 1] + along * share));
  }
  return least;
}

void draw_handle(const Line& line, Tool tool, int handle, bool is_lit) {
  if (line.size() < 2) return;
  ImDrawList* list = ImGui::GetBackgroundDrawList();
  const ImU32 color = is_lit ? IM_COL32(255, 224, 110, 255) : handle_colors[handle];
  if (handle == middle_handle) return list->AddCircle(im(line[0]), scaled(8), color, 0, scaled(2));
  for (const vec2 point : line) list->PathLineTo(im(point));
  list->PathStroke(color, 0, scaled(is_lit ? 3.f : 2.25f));
  const vec2 tip = line.back(), along = normalize(tip - line[line.size() - 2]) * scaled(5),
             across(-along.y, along.x);
  if (tool == Tool::move)
    list->AddTriangleFilled(im(tip + along * 2.f), im(tip - along + across), im(tip - along - across), color);
  if (tool == Tool::scale) list->AddRectFilled(im(tip - scaled(5)), im(tip + scaled(5)), color, scaled(1));
}

/// How far along the axis lies the point that is nearest to the mouse's ray.
double distance_along(dvec3 pivot, dvec3 axis, const Viewport& viewport, vec2 mouse) {
  const double depth = depth_of(viewport.camera, pivot);
  const dvec3 near = point_at(viewport.camera, viewport.place_at(mouse), depth);
  const dvec3 ray = normalize(point_at(viewport.camera, viewport.place_at(mouse), 2 * depth) - near);
  const double slant = dot(axis, ray);
  return (dot(near - pivot, axis) - slant * dot(near - pivot, ray)) / std::max(1 - slant * slant, 1e-3);
}

Section dragged(const Placement& start, Tool tool, int handle, vec2 grip, vec2 mouse,
                const Viewport& viewport) {
  const Camera& camera = viewport.camera;
  if (handle == middle_handle && tool == Tool::scale)
    return scaled_by(start, dvec3(std::exp2((mouse.x - grip.x + grip.y - mouse.y) / scaled(150))));
  if (handle == middle_handle) {
    const double depth = depth_of(camera, start.pivot);
    return moved_by(start, point_at(camera, viewport.place_at(mouse), depth) -
                               point_at(camera, viewport.place_at(grip), depth));
  }
  const dvec3 axis = axis_of(start, tool, handle);
  if (tool == Tool::turn) {
    const dvec2 centre = place_of(camera, start.pivot).value_or(dvec2(0));
    const dvec2 from = viewport.place_at(grip) - centre, to = viewport.place_at(mouse) - centre;
    double angle = std::atan2(from.x * to.y - from.y * to.x, dot(from, to));
    constexpr double notch = std::numbers::pi / 12;
    if (ImGui::GetIO().KeyCtrl) angle = notch * std::round(angle / notch);
    return turned_by(start, axis, dot(axis, camera.position - start.pivot) < 0 ? -angle : angle);
  }
  const double from = distance_along(start.pivot, axis, viewport, grip),
               to = distance_along(start.pivot, axis, viewport, mouse);
  if (tool == Tool::move) return moved_by(start, axis * (to - from));
  dvec3 factors(1);
  factors[handle] = std::max(to / from, 0.01);
  return scaled_by(start, factors);
}

}  // namespace

bool Gizmo::update(App& app, const Viewport& viewport, bool can_grab) {
  Workspace& workspace = app.workspace;
  const auto& item = app.selection.item;
  const auto placement =
      item ? placement_of(workspace.assembly(), workspace.description(), *item) : std::nullopt;
  if (!placement || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_.reset();
  if (!placement) return false;

  const vec2 mouse = from_im(ImGui::GetMousePos());
  const Tool tool = drag_ ? drag_->tool : tool_for(*placement, app.view.tool);
  std::array<Line, 4> lines;
  std::optional<int> lit;
  float nearest = scaled(grab_distance);
  for (int handle = 0; handle <= middle_handle; ++handle) {
    lines[handle] = handle_line(*placement, tool, handle, viewport);
    const float gap = distance_to_line(lines[handle], mouse) - (handle == middle_handle ? scaled(5) : 0);
    if (can_grab && gap < nearest) lit = handle;
    nearest = std::min(nearest, gap);
  }
  if (lit && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) drag_ = {*placement, tool, *lit, mouse};
  if (drag_) lit = drag_->handle;
  for (int handle = 0; handle <= middle_handle; ++handle)
    draw_handle(lines[handle], tool, handle, lit == handle);
  if (drag_ && ImGui::IsMousePosValid() && from_im(ImGui::GetIO().MouseDelta) != vec2(0))
    workspace.edit(drag_->start.item) =
        dragged(drag_->start, tool, drag_->handle, drag_->grip, mouse, viewport);
  return drag_.has_value();
}

}  // namespace raykiln::viewer::ui
