#pragma once

#include <memory>

#include "scene/image.h"
#include "scene/section_settings.h"

namespace raykiln {

inline constexpr float sun_diameter = 0.53f;  ///< Degrees.
inline constexpr float baked_sun_azimuth = 90;

struct BakedSky {
  std::shared_ptr<const FloatImage> map;  ///< Without the sun's disc.
  vec3 sun_irradiance{0};                 ///< Zero once it has set.
};

/// The Earth's atmosphere, exposed so that a white surface in the open is about white. The sun stands at
/// `baked_sun_azimuth` whatever `sky` says, since turning the map is free.
BakedSky bake_sky(const SkySettings& sky);

}  // namespace raykiln
