#pragma once

#include "scene/model.h"
#include "scene/section_settings.h"

namespace raykiln {

/// A model of one object, 1 wide, that stands on y = 0. Always the same one.
std::shared_ptr<const Model> basic_shape(BasicShape shape);

}  // namespace raykiln
