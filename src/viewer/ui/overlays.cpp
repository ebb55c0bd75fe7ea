// What floats over the image to tell how things stand.
#include <algorithm>

#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

void figure_line(std::string_view label, std::string_view value) {
  text(label, display::label_color);
  text_ending_at(ImGui::GetStyle().WindowPadding.x + scaled(230), value);
}

void draw_problem(App& app, const Viewport& viewport) {
  const std::string& problem = app.interactive.problem();
  if (problem.empty()) return;
  const float margin = scaled(8), width = viewport.size.x - 2 * margin;
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, viewport.size.y * 0.45f});
  begin_overlay("problem", viewport.corner + vec2(margin, scaled(46)), {0, 0});
  const size_t first_end = std::min(problem.find('\n'), problem.size());
  ImGui::PushFont(display::bold_font());
  wrapped_text(std::string_view(problem).substr(0, first_end), display::error_color);
  ImGui::PopFont();
  if (first_end < problem.size()) wrapped_text(std::string_view(problem).substr(first_end + 1));
  if (app.interactive.has_faulted())
    wrapped_text("Your settings are still here: Ctrl+S saves them.", display::label_color);
  else if (app.interactive.awaits_consent())
    wrapped_text("Ctrl+T asks the question again.", display::label_color);
  else if (app.has_image && (app.interactive.custom() || app.workspace.watches_shaders()))
    wrapped_text("The last good picture is shown.", display::label_color);
  ImGui::End();
}

}  // namespace

void draw_statistics(App& app, const Viewport& viewport) {
  const InteractiveRender* live = app.interactive.render();
  if (!live) return;
  begin_overlay("statistics", viewport.corner + vec2(viewport.size.x - scaled(8), scaled(8)), {1, 0});
  constexpr std::ptrdiff_t max_points = 120;
  const std::deque<float>& all = app.frame_log.image_seconds.values();
  const std::vector<float> recent(all.end() - std::min(std::ssize(all), max_points), all.end());
  const float longest = recent.empty() ? 0 : *std::max_element(recent.begin(), recent.end());
  figure_line("Frame", fmt::format("{:.1f} ms", 1e3 * app.frame_log.image_seconds.recent_mean()));
  ImGui::PlotLines("##frames", recent.data(), int(recent.size()), 0, nullptr, 0, 1.1f * longest,
                   {scaled(230), scaled(48)});
  figure_line("Longest", fmt::format("{:.1f} ms", 1e3 * longest));
  const ViewStats& stats = live->stats();
  figure_line("Rays", fmt::format("{:.1f} Mrays/s", stats.rays_per_second / 1e6));
  figure_line("Device memory", fmt::format("{:.0f} MB", double(live->device().allocated_bytes()) / 1e6));
  if (!stats.stage_seconds.empty()) heading("Time by stage");
  for (const auto& [stage, seconds] : stats.stage_seconds)
    figure_line(label_of(stage), fmt::format("{:.2f} ms", 1e3 * seconds));
  if (app.interactive.custom()) {
    heading("Time by pass");
    for (const PassTime& pass : stats.passes)
      figure_line(pass.entry, fmt::format("{:.2f} ms", 1e3 * pass.recent_seconds));
  }
  ImGui::End();
}

void draw_messages(App& app, const Viewport& viewport) {
  draw_problem(app, viewport);
  std::string activity = app.workspace.activity();
  if (activity.empty() && app.workspace.has_scene()) activity = app.interactive.activity();
  if (activity.empty() && app.workspace.has_scene() && !app.has_image && app.interactive.problem().empty() &&
      !app.view.is_raster && !app.render_window.is_open)
    activity = "Tracing the first picture";
  if (app.click_action)
    activity = app.click_action->hint + (app.click_action->lasts ? "; Escape ends this" : "; Escape cancels");
  if (app.view.picks_print_pixel) activity = "Click the pixel that is to print; Escape cancels";
  const std::vector<Notices::Notice>& notices = app.notices.shown;
  if (activity.empty() && notices.empty() && !app.view.shows_boxes) return;

  begin_overlay("notices", viewport.corner + vec2(scaled(8), viewport.size.y - scaled(8)), {0, 1});
  ImGui::PushTextWrapPos(std::min(scaled(720), viewport.size.x - scaled(30)));
  constexpr size_t max_notices = 5, max_letters = 600;
  for (size_t i = notices.size() - std::min(notices.size(), max_notices); i < notices.size(); ++i) {
    const ImU32 colors[] = {0, display::warning_color, display::error_color};
    text(std::string_view(notices[i].text).substr(0, max_letters), colors[int(notices[i].level)]);
  }
  if (app.view.shows_boxes) text(fmt::format("The BVH's level {}; [ and ] change it", app.view.box_level));
  if (!activity.empty()) text(activity, display::accent_color);
  ImGui::PopTextWrapPos();
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) app.notices.shown.clear();
  ImGui::End();
}

}  // namespace raykiln::viewer::ui
