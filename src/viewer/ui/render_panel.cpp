#include "viewer/ui/render_panel.h"

#include "core/duration_text.h"
#include "viewer/file_actions.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/swatches.h"

namespace raykiln::viewer::ui {
namespace {

/// So that what is transparent shows as such.
void draw_chequers(ImDrawList* list, vec2 low, vec2 high) {
  const float side = scaled(12);
  list->PushClipRect(im(low), im(high), true);
  const vec2 first = from_im(list->GetClipRectMin());
  const ivec2 squares = ceil((from_im(list->GetClipRectMax()) - first) / side);
  list->AddRectFilled(im(low), im(high), IM_COL32(178, 178, 178, 255));
  for (int y = 0; y < squares.y; ++y)
    for (int x = y % 2; x < squares.x; x += 2)
      list->AddRectFilled(im(first + vec2(x, y) * side), im(first + vec2(x + 1, y + 1) * side),
                          IM_COL32(140, 140, 140, 255));
  list->PopClipRect();
}

void edit_count(const char* label, int& count, int least, int most) {
  ImGui::PushID(label);
  property_label(label);
  ImGui::DragInt("##count", &count, 0.5f, least, most, "%d", ImGuiSliderFlags_AlwaysClamp);
  ImGui::PopID();
}

void edit_flag(const char* label, bool& flag, const char* help) {
  ImGui::PushID(label);
  property_label(label, help);
  ImGui::Checkbox("##flag", &flag);
  tooltip(help);
  ImGui::PopID();
}

void choose_kind(const Scene& scene, FinalRenderOptions& options) {
  constexpr std::array names{"One picture", "All cameras", "Turntable: the camera circles",
                             "Spin: the models turn", "The animation"};
  const auto is_possible = [&](RenderKind kind) {
    return kind == RenderKind::all_cameras ? !scene.cameras.empty()
                                           : kind != RenderKind::animation || duration(scene) > 0;
  };
  if (!is_possible(options.kind)) options.kind = RenderKind::still;
  for (size_t i = 0; i < names.size(); ++i) {
    ImGui::BeginDisabled(!is_possible(RenderKind(i)));
    if (ImGui::RadioButton(names[i], options.kind == RenderKind(i))) options.kind = RenderKind(i);
    ImGui::EndDisabled();
  }
  if (options.kind == RenderKind::turntable || options.kind == RenderKind::spin)
    edit_count("Frames", options.turn_frames, 2, 9999);
  if (options.kind > RenderKind::all_cameras) edit_count("A second", options.fps, 1, 240);
}

void edit_options(App& app) {
  FinalRenderOptions& options = app.preferences.final_render;
  heading("The next render");
  RenderSettings render = app.scene().render;
  render.denoise = app.denoises();
  SectionEditor(app, {SectionKind::render}, &render).edit({"size", "spp", "denoise"});
  ImGui::BeginDisabled(app.scene().kernel.plain);
  edit_flag(
      "Layers", options.has_aovs,
      "For compositing: Cryptomatte, components, light groups, depth and more. An EXR file keeps them.");
  ImGui::EndDisabled();
  if (button_row({"Render again"})) app.attempt([&] { render_still(app); });

  heading("Straight to files");
  choose_kind(app.scene(), options);
  edit_flag(
      "Checkpoint", options.keeps_checkpoint,
      "Saves progress in NAME.ckpt beside each picture. Rendering to the same name goes on from there.");
  if (button_row({"Render to a file…"})) ask_to_render(app);
  if (options.kind > RenderKind::all_cameras)
    tooltip("A video is NAME.mp4, .webm or .gif. Frames are NAME-####.png or .exr.");
}

}  // namespace

void RenderPanel::follow_image(const App& app) {
  const std::shared_ptr<const RenderedImage>& latest = app.render_window.image();
  if (!latest || (latest == image_ && layer_ == shown_layer_)) return;
  image_ = latest;
  if (std::ranges::count(viewable_layers(image_->result), layer_) == 0) layer_.clear();
  texture_.emplace(layer_.empty() ? image_->shown : view_layer(*image_, layer_));
  shown_layer_ = layer_;
}

void RenderPanel::draw_image(vec2 corner, vec2 size) {
  hovered_pixel_.reset();
  if (!texture_) return;
  ImGui::SetCursorScreenPos(im(corner));
  ImGui::InvisibleButton("image", im(size));
  const ImGuiIO& io = ImGui::GetIO();
  const vec2 pixels = texture_->size(), room = (size - scaled(24)) / pixels,
             from_middle = from_im(io.MousePos) - corner - size / 2.f;
  const float fitting = std::max(std::min({room.x, room.y, std::max(scaled(1), 1.0f)}), 1e-3f);
  float zoom = zoom_ > 0 ? zoom_ : fitting;
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    zoom_ = std::clamp(zoom * std::pow(1.25f, io.MouseWheel), fitting, 64.0f);
    middle_ += from_middle / pixels * (1 / zoom - 1 / zoom_);
    zoom = zoom_;
  }
  if (ImGui::IsItemActive()) middle_ -= from_im(io.MouseDelta) / (pixels * zoom);
  const vec2 margin = min(size / (2.f * pixels * zoom), 0.5f);
  middle_ = clamp(middle_, margin, 1.f - margin);

  const vec2 low = round(corner + size / 2.f - middle_ * pixels * zoom), high = low + round(pixels * zoom);
  ImDrawList* list = ImGui::GetWindowDrawList();
  if (image_->film.transparent) draw_chequers(list, low, high);
  list->AddImage(im(*texture_), im(low), im(high));
  const ivec2 pixel = floor((from_im(io.MousePos) - low) / zoom);
  if (ImGui::IsItemHovered() && pixel == clamp(pixel, ivec2(0), texture_->size() - 1)) hovered_pixel_ = pixel;
}

void RenderPanel::draw_status(App& app) {
  const FinalRender* render = app.render_window.render();
  heading(render && !render->file().empty() ? "Rendering " + render->file().filename().string() : "Render");
  ImGui::ProgressBar(render ? float(render->progress()) : 1, {-FLT_MIN, scaled(6)}, "");
  text(!render ? app.render_window.outcome()
       : render->seconds_left() < 0
           ? fmt::format("Preparing, {:.0f} s", render->seconds())
           : fmt::format("{:.0f}%{}, {} left", 100 * render->progress(),
                         render->pictures() > 1 ? fmt::format(" of {} pictures", render->pictures()) : "",
                         format_duration(std::ceil(render->seconds_left()))),
       display::label_color);
  const auto pressed = render ? button_row({"Stop"}) : button_row({"Save…", "Close"}, 0);
  if (pressed && render) app.render_window.stop();
  if (pressed == 0u && !render) app.attempt([&] { ask_to_save_render(app); });
  if (pressed == 1u) app.render_window.is_open = false;
}

void RenderPanel::choose_layer() {
  heading("Inspect");
  if (const auto pressed = button_row({"Fit", "100%"}, zoom_ == 0 ? 0 : zoom_ == 1 ? 1 : 2))
    zoom_ = float(*pressed);
  const Words layers = image_ ? viewable_layers(image_->result) : Words();
  ImGui::BeginDisabled(layers.empty());
  property_label("Layer");
  if (begin_combo("##layer", layer_.empty() ? "The picture" : layer_)) {
    if (list_row("The picture", layer_.empty())) layer_.clear();
    for (const std::string& name : layers) {
      ImGui::PushID(name.c_str());
      if (list_row(name, name == layer_)) layer_ = name;
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  ImGui::EndDisabled();
  if (!hovered_pixel_) return text("The wheel zooms, and a drag pans.", display::label_color);
  const ivec4 value = image_->shown.at(hovered_pixel_->x, hovered_pixel_->y);
  text(fmt::format("{}, {}:  R {}  G {}  B {}{}", hovered_pixel_->x, hovered_pixel_->y, value.x, value.y,
                   value.z, value.w < 255 ? fmt::format("  A {}", value.w) : ""),
       display::label_color);
}

void RenderPanel::draw(App& app, const Words& keys) {
  RenderWindow& window = app.render_window;
  for (const std::string& key : keys) {
    if (key == "Escape" && window.render())
      window.stop();
    else if (key == "Escape" || key == "F11")
      window.is_open = false;
    if (key == "Ctrl+S") app.attempt([&] { ask_to_save_render(app); });
  }
  follow_image(app);

  const vec2 screen = from_im(ImGui::GetIO().DisplaySize);
  const float width = std::round(std::min(scaled(290), 0.6f * screen.x));
  begin_panel("render", {0, 0}, {screen.x - width, screen.y}, display::bar_color);
  draw_image({0, 0}, max(vec2(screen.x - width, screen.y), vec2(1)));
  ImGui::End();
  begin_panel("render options", {screen.x - width, 0}, {width, screen.y}, display::panel_color);
  ImGui::BeginChild("options");
  draw_status(app);
  choose_layer();
  edit_options(app);
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace raykiln::viewer::ui
