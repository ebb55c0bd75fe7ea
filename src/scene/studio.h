#pragma once

#include <memory>

#include "scene/image.h"

namespace raykiln {

/// The default environment: soft boxes over a calm backdrop. Always the same map.
std::shared_ptr<const FloatImage> studio_map();

}  // namespace raykiln
