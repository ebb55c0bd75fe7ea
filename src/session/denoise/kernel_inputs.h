#pragma once

#include "session/render_result.h"

namespace raykiln {

/// Makes guides fit the film of a kernel other than the path tracer, whose image may show neither the scene's
/// albedo nor its emission.
void fit_guides(const Film& film, GuideImage& guides);
/// Makes them those of a blank wall, for a kernel whose image is no view of the scene.
void flatten_guides(GuideImage& guides);

/// Such a kernel keeps no variance. This gives its film one, by how far the image has changed since it had
/// fewer samples.
void estimate_variance(const std::map<int, FloatImage>& earlier_images, Film& film);

}  // namespace raykiln
