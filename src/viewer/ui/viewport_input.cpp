#include "viewer/ui/viewport_input.h"

#include <GLFW/glfw3.h>

#include <cmath>

#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

constexpr double orbit_radians_per_unit = 0.006, look_radians_per_unit = 0.003, zoom_a_notch = 0.85;
constexpr float click_slack = 3, light_marker_radius = 7;

/// Draws a ring for each light that has a place, and returns the one under the mouse.
std::optional<SectionId> mark_lights(const App& app, const Viewport& viewport) {
  std::optional<SectionId> hovered;
  ImDrawList* list = ImGui::GetBackgroundDrawList();
  for (const PlacedLight& placed : app.workspace.assembly().lights) {
    const Light& light = placed.light;
    const bool is_selected = placed.section == app.selection.item, is_sun = light.type == LightType::sun;
    const dvec3 position = is_sun ? viewport.camera.target : light.position;
    const auto point = viewport.point_of(position);
    if (!point || !placed.visible || (is_sun && !is_selected)) continue;
    const ImU32 color = is_selected ? display::accent_color : IM_COL32(255, 255, 255, 150);
    list->AddCircle(im(*point), scaled(light_marker_radius), IM_COL32(0, 0, 0, 90), 0, scaled(3));
    list->AddCircle(im(*point), scaled(light_marker_radius), color, 0, scaled(1.25f));
    list->AddCircleFilled(im(*point), scaled(2), color);
    const double reach = half_height_at(viewport.camera, depth_of(viewport.camera, position)) / 2;
    const auto end = viewport.point_of(position + normalize(dvec3(light.direction)) * reach);
    if (is_selected && light.type != LightType::point && end)
      list->AddLine(im(*point), im(*end), color, scaled(1.5f));
    if (distance(*point, from_im(ImGui::GetMousePos())) < scaled(light_marker_radius + 3))
      hovered = placed.section;
  }
  return hovered;
}

/// A room's camera may have its target far behind a wall, and orbiting that would soon lead out of the room.
void bring_target_into_sight(Workspace& workspace, double depth) {
  Camera camera = workspace.scene().camera;
  const double reach = distance(camera.position, camera.target);
  if (reach < 1.5 * depth || depth < 0.02 * workspace.scene_radius()) return;
  if (camera.aperture > 0 && camera.focus == 0) camera.focus = float(reach);
  camera.target = point_at(camera, dvec2(0), depth);
  workspace.move_camera(camera);
}

}  // namespace

void ViewportInput::update(App& app, const display::InputQueue& input, Viewport& viewport) {
  const ImGuiIO& io = ImGui::GetIO();
  const vec2 mouse = from_im(io.MousePos), place = (mouse - viewport.corner) / viewport.size;
  const bool is_hovered = !io.WantCaptureMouse && place == clamp(place, 0.f, 1.f);
  viewport.hovered_place = is_hovered ? std::optional(place) : std::nullopt;
  if (is_hovered)
    viewport.kernel_mouse = {place * vec2(viewport.pixels.size), io.MouseDown[0], io.MouseDown[1]};

  const auto hovered_light = app.view.shows_panels ? mark_lights(app, viewport) : std::nullopt;
  const bool can_grab = is_hovered && drag_ == Drag::none;
  const bool has_cage = cage_.update(app, viewport, can_grab);
  if (gizmo_.update(app, viewport, can_grab && !has_cage) || has_cage) return;

  const Drag drags[] = {io.KeyShift ? Drag::pan : Drag::click, Drag::fly, Drag::pan};
  for (int button = 0; button < 3; ++button)
    if (is_hovered && drag_ == Drag::none && ImGui::IsMouseClicked(button)) {
      drag_ = drags[button];
      button_ = button;
    }
  if (drag_ != Drag::none && ImGui::IsMouseDown(button_)) {
    follow_drag(app, input, viewport);
  } else if (std::exchange(drag_, Drag::none) == Drag::click) {
    purpose_ = io.KeyCtrl ? Purpose::focus : Purpose::select;
    if (hovered_light && purpose_ == Purpose::select)
      app.select(hovered_light);
    else if (InteractiveRender* live = app.interactive.render())
      live->pick(place);
  }

  if (io.MouseWheel == 0 || !is_hovered) return;
  if (is_flying()) {
    flying_speed_ *= std::pow(1.25, io.MouseWheel);
    return;
  }
  since_wheel_.restart();
  // The viewport may see more than the scene's camera, whose places these must be.
  const Camera& camera = app.scene().camera;
  const dvec2 towards =
      viewport.place_at(mouse) * half_height_at(viewport.camera, 1) / half_height_at(camera, 1);
  app.workspace.move_camera(
      zoom(camera, towards, std::pow(zoom_a_notch, io.MouseWheel), app.workspace.scene_radius()));
}

void ViewportInput::follow_drag(App& app, const display::InputQueue& input, const Viewport& viewport) {
  if (drag_ == Drag::fly) return fly_camera(app, input);
  dvec2 motion = from_im(ImGui::GetIO().MouseDelta);
  if (drag_ == Drag::click && ImGui::IsMouseDragging(button_, scaled(click_slack))) {
    drag_ = Drag::orbit;
    purpose_ = Purpose::pivot;
    if (InteractiveRender* live = app.interactive.render()) live->pick(vec2(0.5f));
    motion = from_im(ImGui::GetMouseDragDelta(button_, 0));
  }
  if (motion == dvec2(0) || drag_ == Drag::click) return;
  motion.y = -motion.y;
  const Camera& camera = app.scene().camera;
  const double widening = half_height_at(viewport.camera, 1) / half_height_at(camera, 1);
  app.workspace.move_camera(drag_ == Drag::orbit
                                ? orbit(camera, motion * orbit_radians_per_unit / double(scaled(1)))
                                : pan(camera, motion * 2.0 * widening / double(viewport.size.y)));
}

void ViewportInput::fly_camera(App& app, const display::InputQueue& input) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto along = [&](int back, int ahead) {
    return int(input.is_held(ahead)) - int(input.is_held(back));
  };
  const dvec3 way(along(GLFW_KEY_A, GLFW_KEY_D), along(GLFW_KEY_Q, GLFW_KEY_E),
                  along(GLFW_KEY_S, GLFW_KEY_W));
  const dvec2 turn = dvec2(io.MouseDelta.x, -io.MouseDelta.y) * look_radians_per_unit / double(scaled(1));
  if (way == dvec3(0) && turn == dvec2(0)) return;
  const double step =
      flying_speed_ * app.workspace.scene_radius() * (io.KeyShift ? 4 : 1) * std::min(io.DeltaTime, 0.1f);
  app.workspace.move_camera(fly(look_around(app.scene().camera, turn), way * step));
}

void ViewportInput::take_pick(App& app) {
  InteractiveRender* live = app.interactive.render();
  const auto pick = live ? live->take_pick() : std::nullopt;
  if (!pick || !live->is_current()) return;
  const Scene& scene = app.scene();
  const bool is_hit = pick->object < scene.objects.size() && pick->material < scene.materials.size();
  if (purpose_ == Purpose::select) {
    if (is_hit)
      return app.select(app.workspace.assembly().section_of_object(pick->object),
                        scene.materials[pick->material].name);
    return app.select(std::nullopt);
  }
  if (!is_hit) return;
  if (purpose_ == Purpose::pivot) return bring_target_into_sight(app.workspace, pick->depth);
  Camera camera = scene.camera;
  camera.focus = pick->depth;
  app.workspace.move_camera(camera);
  app.notices.info(fmt::format("Focused at {:.4g}{}", pick->depth,
                               camera.aperture > 0 ? "" : "; the Camera tab's aperture blurs the rest"));
}

}  // namespace raykiln::viewer::ui
