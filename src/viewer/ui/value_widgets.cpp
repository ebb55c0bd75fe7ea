#include "viewer/ui/value_widgets.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

constexpr float display_gamma = 2.2f;

std::string number_format(const ValueForm& form, double step) {
  if (form.type == ValueType::whole) return "%.0f";
  return fmt::format("%.{}f", std::clamp(int(std::ceil(-std::log10(step))), step < 10 ? 1 : 0, 12));
}

/// A bar that fills up to the value, so that no handle covers the digits.
bool edit_slider(const ValueForm& form, double& number, float width) {
  const Range& range = form.slider;
  const bool is_log = form.widget == Widget::log_slider && range.low > 0;
  const double share =
      is_log ? std::log(std::max(number, range.low) / range.low) / std::log(range.high / range.low)
             : (number - range.low) / (range.high - range.low);
  const vec2 corner = from_im(ImGui::GetCursorScreenPos()), size(width, ImGui::GetFrameHeight());
  const float rounding = ImGui::GetStyle().FrameRounding;
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(im(corner), im(corner + size), display::field_color, rounding);
  list->PushClipRect(im(corner), im(corner + size * vec2(std::clamp(share, 0.0, 1.0), 1)), true);
  list->AddRectFilled(im(corner), im(corner + size), display::dim_accent_color, rounding);
  list->PopClipRect();

  for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
    ImGui::PushStyleColor(part, 0u);
  for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
    ImGui::PushStyleColor(part, IM_COL32(255, 255, 255, 18));
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
  ImGui::SetNextItemWidth(width);
  const double step =
      is_log ? std::min(range.low, number > 0 ? number / 10 : 1) : (range.high - range.low) / 100;
  const bool is_changed =
      ImGui::SliderScalar("##slider", ImGuiDataType_Double, &number, &range.low, &range.high,
                          number_format(form, step / 2).c_str(), is_log ? ImGuiSliderFlags_Logarithmic : 0);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(5);
  return is_changed;
}

bool edit_color(const ValueForm& form, Numbers& numbers) {
  const vec3 linear(numbers[0], numbers[1], numbers[2]);
  const bool is_unbounded = form.range.high > 1 && numbers.size() == 3;
  float strength = is_unbounded ? std::max({linear.x, linear.y, linear.z, 1.f}) : 1;
  const vec3 shown = pow(clamp(linear / strength, 0.f, 1.f), vec3(1 / display_gamma));
  vec4 picked(shown, numbers.size() > 3 ? numbers[3] : 1);
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x, width = ImGui::GetContentRegionAvail().x;
  if (ImGui::ColorButton("##swatch", {shown.x, shown.y, shown.z, 1}, ImGuiColorEditFlags_NoTooltip,
                         {is_unbounded ? std::floor(width * 0.6f) : width, 0}))
    ImGui::OpenPopup("picker");
  tooltip(fmt::format("Linear {:.3g}, {:.3g}, {:.3g}", linear.x, linear.y, linear.z));
  bool is_changed = false;
  if (is_unbounded) {
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    is_changed = ImGui::DragFloat("##strength", &strength, 0.01f * strength, 1, FLT_MAX, "× %.2f");
  }
  if (ImGui::BeginPopup("picker")) {
    ImGui::SetNextItemWidth(scaled(230));
    const ImGuiColorEditFlags alpha =
        numbers.size() > 3 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha;
    is_changed |=
        ImGui::ColorPicker4("##picker", &picked.x,
                            alpha | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex);
    ImGui::EndPopup();
  }
  if (!is_changed) return false;
  const dvec4 color(pow(vec3(picked), vec3(display_gamma)) * strength, picked.w);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = std::round(color[int(i)] * 1e4) / 1e4;
  return true;
}

double drag_step(const ValueForm& form, const Numbers& numbers, double scene_radius) {
  if (form.widget == Widget::length) return scene_radius / 250;
  if (form.type == ValueType::whole) return 1;
  if (form.widget == Widget::direction) return 0.01;
  // A scale may be of any magnitude. Three plain numbers are angles.
  if (form.zeros == ZeroRule::none) return std::abs(numbers[0]) / 200;
  return form.fewest == 3 && form.most == 3 && !form.one_for_all ? 0.5
                                                                 : std::max(std::abs(numbers[0]), 1.0) / 200;
}

bool edit_numbers(const ValueForm& form, Numbers& numbers, double scene_radius) {
  if (form.one_for_all && numbers.size() == 1) numbers.resize(form.most, numbers[0]);
  if (form.widget == Widget::color && numbers.size() >= 3) return edit_color(form, numbers);
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / float(numbers.size()) - gap;
  const double step = drag_step(form, numbers, scene_radius);
  bool is_changed = false;
  ImGui::BeginGroup();
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(int(i));
    if (form.widget == Widget::slider || form.widget == Widget::log_slider) {
      is_changed |= edit_slider(form, numbers[i], width);
    } else {
      ImGui::SetNextItemWidth(width);
      is_changed |= ImGui::DragScalar("##drag", ImGuiDataType_Double, &numbers[i], float(step), nullptr,
                                      nullptr, number_format(form, step).c_str());
    }
    ImGui::PopID();
  }
  ImGui::EndGroup();
  return is_changed;
}

std::string choice_label(std::string_view choice) {
  static const std::map<std::string_view, std::string> own{
      {"uv", "The model's UVs"}, {"agx", "AgX"}, {"aces", "ACES"}, {"rect", "Softbox"}};
  return own.contains(choice) ? own.at(choice) : label_of(choice);
}

bool edit_choice(const ValueForm& form, std::string& choice) {
  if (!begin_combo("##choice", choice_label(choice))) return false;
  const std::string before = choice;
  for (const std::string_view& option : form.choices) {
    ImGui::PushID(&option);
    if (list_row(choice_label(option), option == before)) choice = option;
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return choice != before;
}

}  // namespace

bool edit_value(const ValueForm& form, Value& value, double scene_radius) {
  if (bool* flag = std::get_if<bool>(&value)) return ImGui::Checkbox("##flag", flag);
  if (auto* word = std::get_if<std::string>(&value)) return edit_choice(form, *word);
  auto* numbers = std::get_if<Numbers>(&value);
  if (!numbers || numbers->empty() || !edit_numbers(form, *numbers, scene_radius)) return false;
  for (double& number : *numbers)
    number = std::clamp(form.type == ValueType::whole ? std::round(number) : number, form.range.low,
                        form.range.high);
  return form.accepts(value);
}

}  // namespace raykiln::viewer::ui
