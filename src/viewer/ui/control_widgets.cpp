#include <cmath>

#include "viewer/ui/panels.h"
#include "viewer/ui/value_widgets.h"

namespace raykiln::viewer::ui {
namespace {

ValueForm form_of(const KernelControl& control) {
  using Kind = compute::NumberType::Kind;
  const compute::NumberType& type = control.parameter.number;
  ValueForm form{.type = type.kind == Kind::floating ? ValueType::real : ValueType::whole,
                 .fewest = type.components,
                 .most = type.components,
                 .one_for_all = true,
                 .range = {-3.4e38, 3.4e38}};
  const double count = std::exp2(8 * type.bytes);
  if (type.kind == Kind::signed_integer) form.range = {-count / 2, count / 2 - 1};
  if (type.kind == Kind::unsigned_integer) form.range = {0, count - 1};
  if (control.widget == KernelControl::Widget::color) form.widget = Widget::color;
  if (control.widget == KernelControl::Widget::slider && control.range) {
    form.widget = control.logarithmic ? Widget::log_slider : Widget::slider;
    form.slider = {(*control.range)[0], (*control.range)[1]};
  }
  return form;
}

}  // namespace

bool edit_numbers(const KernelControl& control, Numbers& numbers) {
  numbers.resize(control.parameter.number.components, numbers.empty() ? 0 : numbers[0]);
  const bool is_flag = control.widget == KernelControl::Widget::checkbox;
  Value value = is_flag ? Value(numbers[0] != 0) : Value(numbers);
  if (!edit_value(form_of(control), value, 1)) return false;
  numbers = is_flag ? Numbers{double(std::get<bool>(value))} : std::get<Numbers>(value);
  return true;
}

std::string help_for(const KernelControl& control) {
  return fmt::format("{}{}{} {}", control.description, control.description.empty() ? "" : "\n",
                     control.parameter.type, control.parameter.name);
}

}  // namespace raykiln::viewer::ui
