#include <algorithm>
#include <cmath>

#include "viewer/ui/panels.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

using Curve = std::vector<Comparison::Point>;

vec2 logarithms(Comparison::Point point) {
  return {std::log10(std::max(point.seconds, 1e-6)), std::log10(std::max(point.relative_mse, 1e-12))};
}

void draw_wipe(Comparison& comparison, const Viewport& viewport) {
  const float x = viewport.corner.x + std::floor(comparison.wipe * viewport.size.x), reach = scaled(7);
  ImDrawList* list = ImGui::GetBackgroundDrawList();
  list->AddLine({x, viewport.corner.y}, {x, viewport.corner.y + viewport.size.y}, IM_COL32_WHITE);
  list->AddCircleFilled({x, viewport.corner.y + viewport.size.y / 2}, reach, IM_COL32_WHITE);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  begin_panel("wipe", {x - reach, viewport.corner.y}, {2 * reach, viewport.size.y}, 0);
  ImGui::InvisibleButton("handle", {2 * reach, viewport.size.y});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive())
    comparison.wipe = std::clamp((ImGui::GetMousePos().x - viewport.corner.x) / viewport.size.x, 0.f, 1.f);
  ImGui::End();
  ImGui::PopStyleVar(2);
}

/// Both axes are logarithmic, and span whole powers of ten.
void draw_plot(const Curve& curve, const Curve& earlier) {
  vec2 low(INFINITY), high(-INFINITY);
  for (const Curve* one : {&earlier, &curve})
    for (const Comparison::Point point : *one) {
      if (!std::isfinite(point.relative_mse)) continue;
      low = min(low, floor(logarithms(point)));
      high = max(high, floor(logarithms(point)) + 1.f);
    }
  if (low.x > high.x) return;
  const vec2 margin(scaled(44), ImGui::GetTextLineHeight()), size(scaled(220), scaled(130));
  const vec2 corner = from_im(ImGui::GetCursorScreenPos()) + vec2(margin.x, margin.y / 2);
  ImGui::Dummy(im(size + margin * vec2(1.5f, 1.8f)));
  ImDrawList* list = ImGui::GetWindowDrawList();
  const auto place = [&](vec2 at) {
    return corner + size * vec2((at.x - low.x) / (high.x - low.x), (high.y - at.y) / (high.y - low.y));
  };
  for (int axis = 0; axis < 2; ++axis)
    for (int power = int(low[axis]), step = 1 + int(high[axis] - low[axis]) / 5; power <= int(high[axis]);
         power += step) {
      vec2 from = low, to = high;
      from[axis] = to[axis] = float(power);
      list->AddLine(im(place(from)), im(place(to)), display::field_color);
      const std::string label =
          axis == 0 ? fmt::format("{:g} s", std::pow(10, power)) : fmt::format("1e{}", power);
      const vec2 extent = from_im(ImGui::CalcTextSize(label.c_str()));
      list->AddText(im(place(from) - extent * (axis == 0 ? vec2(0.5f, -0.3f) : vec2(1.15f, 0.5f))),
                    display::label_color, label.c_str());
    }
  for (const Curve* one : {&earlier, &curve}) {
    const ImU32 color = one == &curve ? display::accent_color : display::label_color;
    for (const Comparison::Point point : *one) {
      if (!std::isfinite(point.relative_mse)) continue;
      list->PathLineTo(im(place(logarithms(point))));
      list->AddRectFilled(im(place(logarithms(point)) - scaled(1.5f)),
                          im(place(logarithms(point)) + scaled(1.5f)), color);
    }
    list->PathStroke(color, 0, scaled(1.5f));
  }
}

}  // namespace

void draw_comparison(App& app, const Viewport& viewport) {
  Comparison& comparison = app.comparison;
  if (comparison.image()) draw_wipe(comparison, viewport);
  begin_overlay("comparison", viewport.corner + viewport.size - scaled(8), {1, 1});
  ImGui::PushTextWrapPos(scaled(300));
  text("Right of the line: " + comparison.name(), display::label_color);
  if (const std::string state = comparison.state(); !state.empty()) {
    text(state, display::accent_color);
  } else if (!comparison.curve().empty()) {
    const Comparison::Point last = comparison.curve().back();
    text(fmt::format("Relative MSE {:.3g} after {:.3g} s", last.relative_mse, last.seconds));
    draw_plot(comparison.curve(), comparison.earlier_curve());
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace raykiln::viewer::ui
