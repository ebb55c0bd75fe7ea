#include "viewer/ui/viewport_input.h"

#include <GLFW/glfw3.h>

#include <cmath>

#include "viewer/kernel_actions.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

constexpr double orbit_radians_per_unit = 0.006, look_radians_per_unit = 0.003, zoom_a_notch = 0.85;
constexpr float click_slack = 3;

/// A room's camera may have its target far behind a wall, and orbiting that would soon lead out of the room.
void bring_target_into_sight(Workspace& workspace, double depth) {
  Camera camera = workspace.scene().camera;
  const double reach = distance(camera.position, camera.target);
  if (reach < 1.5 * depth || depth < 0.02 * workspace.scene_radius()) return;
  if (camera.aperture > 0 && camera.focus == 0) camera.focus = float(reach);
  camera.target = point_at(camera, dvec2(0), depth);
  workspace.move_camera(camera);
}

void click_at(App& app, vec2 place, bool focuses) {
  app.pick_request = {place, [&app, focuses](const std::optional<Picked>& picked) {
                        if (focuses && picked) focus_on(app, *picked);
                        if (!focuses)
                          picked ? app.select(picked->item, picked->material) : app.select(std::nullopt);
                      }};
}

void act_at(App& app, vec2 place) {
  app.pick_request = {place, [&app](const std::optional<Picked>& picked) {
                        if (!picked || !app.click_action) return;
                        const ClickAction action = *app.click_action;
                        if (!action.lasts) app.click_action.reset();
                        action.then(*picked);
                      }};
}

}  // namespace

void ViewportInput::update(App& app, const display::InputQueue& input, Viewport& viewport) {
  const ImGuiIO& io = ImGui::GetIO();
  const vec2 mouse = from_im(io.MousePos), place = (mouse - viewport.corner) / viewport.size;
  const bool is_hovered = !io.WantCaptureMouse && place == clamp(place, 0.f, 1.f);
  viewport.hovered_place = is_hovered ? std::optional(place) : std::nullopt;
  if (is_hovered)
    viewport.kernel_mouse = {place * vec2(viewport.pixels.size), io.MouseDown[0], io.MouseDown[1]};
  else
    viewport.kernel_mouse.z = viewport.kernel_mouse.w = 0;

  const InteractiveRender* live = app.interactive.render();
  if (app.view.picks_print_pixel && live) {
    if (is_hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (is_hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
      print_at(app, ivec2(min(place, 0.99999f) * vec2(live->fixed_size().value_or(viewport.pixels.size))));
    return;
  }
  // The mouse is the kernel's alone.
  if (live && !live->follows_camera() && !app.view.is_raster) {
    drag_ = Drag::none;
    app.dragged_material.reset();
    return;
  }

  const auto hovered_light = app.view.shows_panels ? draw_markers(app, viewport) : std::nullopt;
  if (app.dragged_material && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    if (place == clamp(place, 0.f, 1.f)) drop_material(app, *app.dragged_material, place);
    app.dragged_material.reset();
  }
  if (app.click_action && is_hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  const bool can_grab = is_hovered && drag_ == Drag::none && !app.click_action;
  const bool has_cage = cage_.update(app, viewport, can_grab);
  if ((!app.click_action && gizmo_.update(app, viewport, can_grab && !has_cage)) || has_cage) return;

  const Drag drags[] = {io.KeyShift                                   ? Drag::pan
                        : app.click_action && app.click_action->lasts ? Drag::action
                                                                      : Drag::click,
                        Drag::fly, Drag::pan};
  for (int button = 0; button < 3; ++button)
    if (is_hovered && drag_ == Drag::none && ImGui::IsMouseClicked(button)) {
      drag_ = drags[button];
      button_ = button;
    }
  if (drag_ != Drag::none && ImGui::IsMouseDown(button_)) {
    follow_drag(app, input, viewport);
  } else if (std::exchange(drag_, Drag::none) == Drag::click) {
    if (app.click_action)
      act_at(app, place);
    else if (hovered_light && !io.KeyCtrl)
      app.select(hovered_light);
    else
      click_at(app, place, io.KeyCtrl);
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
  if (drag_ == Drag::action) {
    const bool is_new = motion != dvec2(0) || ImGui::IsMouseClicked(button_);
    if (is_new && viewport.hovered_place && !(app.pick_request && app.pick_request->is_asked))
      act_at(app, *viewport.hovered_place);
    return;
  }
  if (drag_ == Drag::click && ImGui::IsMouseDragging(button_, scaled(click_slack))) {
    drag_ = Drag::orbit;
    orbit_reach_ = 0;
    app.pick_request = {
        (viewport.point_of(viewport.camera.target).value_or(vec2(0)) - viewport.corner) / viewport.size,
        [&app](const std::optional<Picked>& picked) {
          if (picked) bring_target_into_sight(app.workspace, picked->depth);
        }};
    motion = from_im(ImGui::GetMouseDragDelta(button_, 0));
  }
  if (motion == dvec2(0) || drag_ == Drag::click) return;
  motion.y = -motion.y;
  if (drag_ == Drag::orbit) return orbit_camera(app, motion * orbit_radians_per_unit / double(scaled(1)));
  const Camera& camera = app.scene().camera;
  const double widening = half_height_at(viewport.camera, 1) / half_height_at(camera, 1);
  app.workspace.move_camera(pan(camera, motion * 2.0 * widening / double(viewport.size.y)));
}

void ViewportInput::orbit_camera(App& app, dvec2 turn) {
  const Camera& camera = app.scene().camera;
  if (std::exchange(orbit_target_, camera.target) != camera.target || orbit_reach_ == 0)
    orbit_reach_ = distance(camera.position, camera.target);
  app.workspace.move_camera(orbit_within(app.walls, app.scene(), turn, orbit_reach_));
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

bool ViewportInput::take_pick(App& app) {
  InteractiveRender* live = app.interactive.render();
  if (!live) return false;
  const auto pick = live->take_pick();
  if (!app.pick_request) return false;
  // An answer counts objects in the scene that the device has, so it must have the latest.
  const bool is_current = live->is_current() && !app.workspace.is_busy();
  if (!is_current || !app.pick_request->is_asked) {
    if ((app.pick_request->is_asked = is_current)) live->pick(app.pick_request->place);
    return false;
  }
  if (!pick) return false;

  const Scene& scene = app.scene();
  std::optional<Picked> picked;
  if (pick->object < scene.objects.size() && pick->material < scene.materials.size())
    picked = {{pick->object, dvec3(pick->position) + live->pipeline()->device_scene()->origin(), pick->normal,
               pick->rest_position - pick->position, pick->rest_normal - pick->normal},
              app.workspace.assembly().section_of_object(pick->object),
              scene.materials[pick->material].name,
              pick->depth};
  const PickRequest request = *std::exchange(app.pick_request, std::nullopt);
  app.attempt([&] { request.then(picked); });
  return true;
}

}  // namespace raykiln::viewer::ui
