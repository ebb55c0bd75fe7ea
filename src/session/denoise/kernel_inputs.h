#pragma once

#include "session/render_result.h"

namespace raykiln {

/// Makes guides fit the film of a kernel other than the path tracer, whose image may show neither the scene's
/// albedo nor its emission.
void fit_guides(const Film& film, GuideImage& guides);

}  // namespace raykiln
