#pragma once

#include <string_view>

#include "scene/light.h"

namespace raykiln {

/// An IES LM-63 file of type C photometry, which all architectural lamps have.
LightProfile parse_ies(std::string_view text);

}  // namespace raykiln
