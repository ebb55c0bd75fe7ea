#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compute/signature.h"

namespace raykiln {

/// A parameter of a user's kernel that the user gives a value, with what its comment says about it:
/// `= 4 [0.1, 20] log, then any text`, `= (1, 0.5, 0.2, 1) color`, `= true`.
struct KernelControl {
  enum class Widget { drag, slider, checkbox, color, buffer_file, texture_file, image };

  compute::Parameter parameter;
  Widget widget = Widget::drag;
  std::vector<double> default_value;           ///< A number for each component, or none.
  std::optional<std::array<double, 2>> range;  ///< A slider has one. It does not limit the value.
  bool logarithmic = false;
  std::string description;
};

/// A default that cannot be read, or that does not fit the type, is an Error.
KernelControl read_control(const compute::Parameter& parameter);

}  // namespace raykiln
