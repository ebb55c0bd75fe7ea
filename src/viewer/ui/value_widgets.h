#pragma once

#include "document/settings.h"

namespace raykiln::viewer::ui {

/// The widget that suits the form, across the rest of the line. Returns whether it changed the value, which
/// is then one that the form accepts. `scene_radius` sets the speed and the digits of lengths.
bool edit_value(const ValueForm& form, Value& value, double scene_radius);

}  // namespace raykiln::viewer::ui
