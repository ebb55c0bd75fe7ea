#pragma once

#include "scene/scene.h"

namespace raykiln {

/// A rendered image as a screen shows it: exposed, tone-mapped and sRGB, with straight alpha. It is
/// opaque unless the film is transparent.
ByteImage encode_for_display(const FloatImage& image, const FilmSettings& film);

/// The linear image with the film's backdrop behind it, if it has one: as bright as gives the backdrop's own
/// colours after exposure and white balance.
FloatImage over_backdrop(FloatImage image, const FilmSettings& film);

}  // namespace raykiln
