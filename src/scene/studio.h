#pragma once

#include <memory>

#include "scene/image.h"

namespace raykiln {

enum class Studio { classic, tent, strips, overhead, rim, window };

/// Soft boxes over a calm backdrop, as an environment. Always the same map.
std::shared_ptr<const FloatImage> studio_map(Studio studio = Studio::classic);

}  // namespace raykiln
