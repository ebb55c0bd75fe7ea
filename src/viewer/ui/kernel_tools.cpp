#include "viewer/kernel_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void edit_memory_view(App& app, MemoryChoice& choice, const MemoryLayout& layout) {
  ImGui::PushID("view");
  if (layout.channels > 1) {
    property_label("First channel",
                   "It shows as red, and the next two as green and blue. The last alone is grey.");
    ImGui::SliderInt("##channel", &choice.first_channel, 0, layout.channels - 1, "%d",
                     ImGuiSliderFlags_AlwaysClamp);
  }
  property_label("Exposure", "In stops. The status bar gives the values under the mouse.");
  ImGui::SliderFloat("##exposure", &app.view.memory_exposure, -32, 16, "%.1f", ImGuiSliderFlags_AlwaysClamp);
  if (layout.scalar == Scalar()) {
    property_label("As integers", "Reads a buffer's bits as whole numbers, for such members of a struct.");
    ImGui::Checkbox("##integers", &choice.as_integers);
  }
  if (button_row({"Save…"})) ask_to_save_memory(app, choice.key);
  ImGui::PopID();
}

void list_memory(App& app, const CustomRenderer& custom) {
  std::optional<MemoryChoice>& choice = app.view.memory;
  if (list_row("The picture", !choice)) choice.reset();
  for (const DeviceMemory& memory : custom.memory()) {
    const std::string shape = NumberArray{.shape = memory.layout.shape}.shape_text();
    ImGui::PushID(&memory);
    if (list_row(memory.key, choice && choice->key == memory.key, 0,
                 memory.layout.scalar.name() + " " + shape)) {
      choice = {memory.key};
      app.view.mode = ViewMode::color;
    }
    ImGui::PopID();
  }
  if (const DeviceMemory* shown = choice ? find_memory(custom.memory(), choice->key) : nullptr)
    edit_memory_view(app, *choice, shown->layout);
  if (custom.plan().remembers() && button_row({"Start afresh"})) ++app.view.forgettings;
}

void edit_debugging(App& app, const CustomRenderer& custom) {
  bool checks = app.workspace.description().get({SectionKind::kernel}).get("check", false);
  property_label("Check buffers", "Finds writes outside them, as --check does. It is slower.", checks);
  if (ImGui::Checkbox("##check", &checks)) app.workspace.edit({SectionKind::kernel}).set("check", checks);
  if (!custom.mentions("printf")) return;
  const std::optional<ivec2>& pixel = app.scene().kernel.print_pixel;
  property_text("printf", pixel ? fmt::format("At {}, {}", pixel->x, pixel->y) : "At every pixel");
  const auto pressed = button_row({"Pick a pixel", "Every pixel"});
  if (pressed == 0u) app.view.picks_print_pixel = true;
  if (pressed == 1u) print_at(app, std::nullopt);
}

void edit_comparison(App& app) {
  Comparison& comparison = app.comparison;
  const auto pressed = button_row({"Nothing", "Path tracer", "A picture…"}, !comparison.is_on()      ? 0
                                                                            : comparison.is_traced() ? 1
                                                                                                     : 2);
  if (pressed == 0u) comparison.stop();
  if (pressed == 1u) app.attempt([&] { compare_with_tracer(app); });
  if (pressed == 2u) ask_for_reference(app);
  if (!comparison.is_traced()) return;
  property_label("Its samples", "The error cannot fall below the reference's own.");
  ImGui::SliderInt("##samples", &comparison.samples, 1, 65536, "%d",
                   ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

}  // namespace

void draw_kernel_tools(App& app) {
  if (const CustomRenderer* custom = app.interactive.custom()) {
    if (!custom->memory().empty() && folding_heading("Buffers and images", true)) list_memory(app, *custom);
    if (folding_heading("Time and debugging", true)) {
      for (const PassTime& pass : app.interactive.render()->stats().passes)
        property_text(pass.entry, fmt::format("{:.3f} ms", 1e3 * pass.recent_seconds),
                      "One launch of this pass, on the device.");
      edit_debugging(app, *custom);
    }
  }
  if (folding_heading("Compare with", true)) edit_comparison(app);
}

void draw_kernel_overlays(App& app, const Viewport& viewport) {
  const CustomRenderer* custom = app.interactive.custom();
  if (!custom || !app.has_image) return;
  if (app.non_finite_pixels > 0) {
    begin_overlay("non-finite", viewport.corner + vec2(viewport.size.x / 2, scaled(8)), {0.5f, 0});
    text(fmt::format("{} pixels are NaN (magenta) or infinite (cyan)", app.non_finite_pixels),
         display::warning_color);
    ImGui::End();
  }
  if (const std::optional<ivec2>& pixel = app.scene().kernel.print_pixel; pixel && app.display.image()) {
    const vec2 middle =
        viewport.corner + (vec2(*pixel) + 0.5f) / vec2(app.display.image()->size) * viewport.size;
    ImGui::GetBackgroundDrawList()->AddRect(im(middle - scaled(5)), im(middle + scaled(5)),
                                            display::accent_color, 0, 0, scaled(1.5f));
  }
  const std::vector<std::string> lines =
      app.printed && custom->mentions("printf") ? app.printed->lines() : Words();
  if (lines.empty()) return;
  const float width = std::min(scaled(420), viewport.size.x - scaled(16));
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, 0.3f * viewport.size.y});
  begin_overlay("printed", viewport.corner + vec2(scaled(8), scaled(52)), {0, 0});
  for (const std::string& line : lines) text(line);
  if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY() || !ImGui::IsWindowHovered()) ImGui::SetScrollHereY(1);
  ImGui::End();
}

}  // namespace raykiln::viewer::ui
