#pragma once

#include "session/render_result.h"

namespace raykiln {

/// Makes the film and guides of a kernel other than the path tracer fit for a denoiser. Such a kernel keeps
/// no variance, and its image may show neither the scene's albedo nor its emission.
void fit_denoiser_inputs(Film& film, GuideImage& guides);

}  // namespace raykiln
