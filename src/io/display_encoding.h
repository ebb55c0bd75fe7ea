#pragma once

#include "scene/scene.h"

namespace raykiln {

/// A rendered image as a screen shows it: exposed, tone-mapped and sRGB, with straight alpha. It is
/// opaque unless the film is transparent.
ByteImage encode_for_display(const FloatImage& image, const FilmSettings& film);

}  // namespace raykiln
