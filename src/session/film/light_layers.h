#pragma once

#include <set>

#include "scene/scene.h"
#include "session/render_result.h"

namespace raykiln {

// The layers `components` and `lights`, each of which sums to the image.

/// Adds the channels of those among `aovs` that a film with layers holds.
void resolve_light_layers(const Film& film, const Scene& scene, const std::set<std::string>& aovs,
                          ImagePlanes& planes);

/// Whether the channel is of those layers, and so a mean over the samples.
bool is_light_channel(std::string_view name);

/// Scales each pixel's layers so that they sum to the denoised image.
void fit_light_layers(const FloatImage& colors, ImagePlanes& planes);

/// Adds what shows of the film's backdrop to the layers of emission and of the background.
void add_backdrop_to_layers(const FloatImage& colors, const FilmSettings& film, ImagePlanes& planes);

}  // namespace raykiln
