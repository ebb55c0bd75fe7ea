#include "viewer/ui/cage_handles.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "viewer/edit/cage_edit.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

constexpr float point_reach = 7;
/// Of a cage with more corners than this, only what is around the mouse is drawn.
constexpr size_t max_whole_corners = 12000;
constexpr float spotlight_radius = 60;
/// Finding every point on the screen must not hold up a frame.
constexpr size_t max_cage_points = 300'000;

struct HoveredPoint {
  uint32_t point;
  vec2 pixel;
  double depth;
};

/// A cage as the camera sees it. What is turned away from the camera is faint, and cannot be grabbed.
class ProjectedCage {
 public:
  ProjectedCage(const Object& object, const Viewport& viewport) : cage_(object.mesh->surface->cage) {
    for (const dvec3& place : cage_points(object))
      points_.push_back({viewport.point_of(place), depth_of(viewport.camera, place)});
    for (const VertexOffset& item : object.pose.offsets) points_[item.point].is_moved = true;
    const float outwards = determinant(object.transform) < 0 ? -1 : 1;
    cage_.for_each_face([&](size_t first, size_t size) {
      float area = 0;
      for (size_t i = 0; i < size; ++i) {
        const vec2 from = at(first + i).pixel.value_or(vec2(0)),
                   to = at(first + (i + 1) % size).pixel.value_or(vec2(0));
        area += to.x * from.y - from.x * to.y;
      }
      is_facing_.push_back(area * outwards > 0);
      for (size_t i = 0; i < size && is_facing_.back(); ++i)
        points_[cage_.corners[first + i]].is_facing = true;
    });
    // A sheet that is seen from behind.
    if (std::count(is_facing_.begin(), is_facing_.end(), true) > 0) return;
    is_facing_.flip();
    for (Point& point : points_) point.is_facing = true;
  }

  std::optional<HoveredPoint> point_under(vec2 mouse) const {
    std::optional<HoveredPoint> best;
    float least = scaled(point_reach);
    for (uint32_t i = 0; i < points_.size(); ++i) {
      const Point& point = points_[i];
      if (!point.pixel || !point.is_facing) continue;
      // Points within a pixel or two of each other count as being at one place, and the nearest wins.
      const float gap = std::max(distance(*point.pixel, mouse), scaled(2));
      if (gap > least || (gap == least && best && best->depth < point.depth)) continue;
      least = gap;
      best = {i, *point.pixel, point.depth};
    }
    return best;
  }

  void draw(std::optional<vec2> spotlight) const {
    ImDrawList* list = ImGui::GetBackgroundDrawList();
    const auto shows = [&](const Point& point) {
      return point.pixel && (!spotlight || distance(*point.pixel, *spotlight) < scaled(spotlight_radius));
    };
    size_t face = 0;
    cage_.for_each_face([&](size_t first, size_t size) {
      const ImU32 color = IM_COL32(20, 20, 20, is_facing_[face++] ? 110 : 20);
      for (size_t i = 0; i < size; ++i)
        if (const Point& from = at(first + i), &to = at(first + (i + 1) % size); shows(from) && to.pixel)
          list->AddLine(im(*from.pixel), im(*to.pixel), color);
    });
    for (const Point& point : points_)
      if (shows(point) && point.is_facing)
        draw_dot(*point.pixel, 2, point.is_moved ? display::accent_color : IM_COL32_WHITE);
  }

  static void draw_dot(vec2 centre, float radius, ImU32 color) {
    for (const auto& [reach, paint] : {std::pair{radius + 1, IM_COL32(0, 0, 0, 200)}, {radius, color}})
      ImGui::GetBackgroundDrawList()->AddRectFilled(im(round(centre - scaled(reach))),
                                                    im(round(centre + scaled(reach))), paint);
  }

 private:
  struct Point {
    std::optional<vec2> pixel;
    double depth = 0;
    bool is_facing = false, is_moved = false;
  };

  const Point& at(size_t corner) const { return points_[cage_.corners[corner]]; }

  const Cage& cage_;
  std::vector<Point> points_;
  std::vector<bool> is_facing_;  ///< For each face.
};

std::vector<size_t> caged_objects(const App& app) {
  const auto& item = app.selection.item;
  if (!item || !app.view.shows_cage ||
      (item->kind != SectionKind::model && item->kind != SectionKind::object))
    return {};
  std::vector<size_t> objects = objects_of(app.workspace.assembly(), *item);
  size_t points = 0;
  std::erase_if(objects, [&](size_t index) {
    const Object& object = app.scene().objects[index];
    return !object.visible || !object.mesh->surface ||
           (points += object.mesh->surface->cage.points.size()) > max_cage_points;
  });
  return objects;
}

void set_offsets(App& app, const SectionId& id, const Numbers& offsets) {
  Section& section = app.workspace.edit(id);
  section.set("vertex_offsets", offsets);
  if (offsets.empty()) section.values.erase("vertex_offsets");
}

}  // namespace

bool CageHandles::update(App& app, const Viewport& viewport, bool can_grab) {
  const std::vector<size_t> objects = caged_objects(app);
  if (objects.empty() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_.reset();
  const vec2 mouse = from_im(ImGui::GetMousePos());
  size_t corners = 0;
  for (const size_t index : objects) corners += app.scene().objects[index].mesh->surface->cage.corners.size();

  std::optional<HoveredPoint> hovered;
  size_t hovered_object = 0;
  for (const size_t index : objects) {
    const ProjectedCage cage(app.scene().objects[index], viewport);
    cage.draw(corners > max_whole_corners ? std::optional(mouse) : std::nullopt);
    const auto under = can_grab && !drag_ ? cage.point_under(mouse) : std::nullopt;
    if (!under || (hovered && hovered->depth < under->depth)) continue;
    hovered = under;
    hovered_object = index;
  }
  if (drag_) follow_drag(app, viewport);
  if (!hovered) return drag_.has_value();

  const Object& object = app.scene().objects[hovered_object];
  const Drag drag{app.workspace.assembly().section_of_object(hovered_object), object, hovered->point,
                  hovered->depth, mouse};
  ProjectedCage::draw_dot(hovered->pixel, 4, IM_COL32(255, 224, 110, 255));
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return false;
  if (ImGui::GetIO().KeyCtrl)
    set_offsets(app, drag.section, moved_cage_point(object, drag.point, std::nullopt));
  else
    drag_ = drag;
  return true;
}

void CageHandles::follow_drag(App& app, const Viewport& viewport) const {
  if (!ImGui::IsMousePosValid() || from_im(ImGui::GetIO().MouseDelta) == vec2(0)) return;
  const Camera& camera = viewport.camera;
  const double depth = drag_->depth;
  const dvec3 shift = point_at(camera, viewport.place_at(from_im(ImGui::GetMousePos())), depth) -
                      point_at(camera, viewport.place_at(drag_->grip), depth);
  set_offsets(app, drag_->section, moved_cage_point(drag_->start, drag_->point, shift));
}

}  // namespace raykiln::viewer::ui
