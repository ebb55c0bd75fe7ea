#include <glm/trigonometric.hpp>
#include <numbers>

#include "scene/transforms.h"
#include "viewer/edit/selection.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

constexpr float light_marker_radius = 7;

/// Draws lines of the world over the image, with a dark edge so that they show on white too.
class Pen {
 public:
  Pen(const Viewport& viewport, ImU32 color) : viewport_(viewport), color_(color) {}

  void line(dvec3 from, dvec3 to) const {
    const double first = depth_of(viewport_.camera, from), second = depth_of(viewport_.camera, to),
                 nearest = 0.01 * std::max(first, second);
    if (!(nearest > 0)) return;
    if (std::min(first, second) < nearest)
      (first < second ? from : to) = mix(from, to, (nearest - first) / (second - first));
    const auto start = viewport_.point_of(from), end = viewport_.point_of(to);
    if (!start || !end) return;
    ImDrawList* list = ImGui::GetBackgroundDrawList();
    list->AddLine(im(*start), im(*end), IM_COL32(0, 0, 0, 50), scaled(3));
    list->AddLine(im(*start), im(*end), color_, scaled(1.25f));
  }

  /// Through `sides` points of an ellipse with these half axes.
  void loop(dvec3 centre, dvec3 first, dvec3 second, int sides) const {
    const auto point = [&](int i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      return centre + first * std::cos(angle) + second * std::sin(angle);
    };
    for (int i = 0; i < sides; ++i) line(point(i), point(i + 1));
  }

  void rectangle(dvec3 centre, dvec3 half_right, dvec3 half_up) const {
    loop(centre, half_right + half_up, half_right - half_up, 4);
  }

 private:
  const Viewport& viewport_;
  ImU32 color_;
};

/// `reach` is the length of its axis.
void outline_light(const Pen& pen, const Light& light, dvec3 position, double reach, bool is_selected) {
  const CameraAxes axes = facing_axes(light.direction, light.rotation);
  if (is_selected && (light.type != LightType::point || light.profile))
    pen.line(position, position + axes.forward * reach);
  if (light.type == LightType::rect)
    pen.rectangle(position, axes.right * (light.size.x / 2.0), axes.up * (light.size.y / 2.0));
  if (light.type != LightType::spot) return;
  const double half_angle = glm::radians(light.angle / 2.0), side = is_selected ? reach : reach / 8,
               radius = side * std::sin(half_angle);
  const dvec3 centre = position + axes.forward * (side * std::cos(half_angle));
  pen.loop(centre, axes.right * radius, axes.up * radius, 40);
  for (const dvec3 across : {axes.right, axes.up, -axes.right, -axes.up})
    pen.line(position, centre + across * radius);
}

void outline_decal(const App& app, const Viewport& viewport) {
  const PlacedDecal* placed =
      app.selection.item ? find_decal(app.workspace.assembly(), *app.selection.item) : nullptr;
  if (!placed) return;
  const dmat4& box = placed->box;
  Pen(viewport, display::accent_color)
      .rectangle(transform_point(box, {0.5, 0.5, 0}), dvec3(box[0]) / 2.0, dvec3(box[1]) / 2.0);
}

}  // namespace

std::optional<SectionId> draw_markers(const App& app, const Viewport& viewport) {
  // Beyond so many, their outlines or their dots would hide the picture. The sidebar still lists them.
  constexpr size_t max_outlined_lights = 32, max_marked_lights = 200;
  const std::vector<PlacedLight>& lights = app.workspace.assembly().lights;
  std::optional<SectionId> hovered;
  ImDrawList* list = ImGui::GetBackgroundDrawList();
  for (const PlacedLight& placed : lights) {
    const Light& light = placed.light;
    const bool is_selected = placed.section == app.selection.item, is_sun = light.type == LightType::sun;
    if (!placed.visible || (!is_selected && (is_sun || lights.size() > max_marked_lights))) continue;
    const Camera& camera = viewport.camera;
    const dvec3 position = is_sun ? camera.target : light.position;
    const ImU32 color = is_selected ? display::accent_color : IM_COL32(255, 255, 255, 150);
    const double reach =
        is_sun ? half_height_at(camera, depth_of(camera, position)) / 2 : distance(position, camera.target);
    if (is_selected || lights.size() <= max_outlined_lights)
      outline_light(Pen(viewport, color), light, position, reach, is_selected);

    const auto point = viewport.point_of(position);
    if (!point || clamp(*point, viewport.corner, viewport.corner + viewport.size) != *point) continue;
    list->AddCircle(im(*point), scaled(light_marker_radius), IM_COL32(0, 0, 0, 90), 0, scaled(3));
    list->AddCircle(im(*point), scaled(light_marker_radius), color, 0, scaled(1.25f));
    list->AddCircleFilled(im(*point), scaled(2), color);
    if (distance(*point, from_im(ImGui::GetMousePos())) < scaled(light_marker_radius + 3))
      hovered = placed.section;
  }
  outline_decal(app, viewport);
  return hovered;
}

}  // namespace raykiln::viewer::ui
