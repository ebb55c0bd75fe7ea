#pragma once

#include "scene/scene.h"

namespace raykiln {

/// A rendered picture as a screen shows it: exposed, tone-mapped and sRGB, with straight alpha. It is
/// opaque unless the film is transparent.
ByteImage develop(const FloatImage& picture, const FilmSettings& film);

}  // namespace raykiln
