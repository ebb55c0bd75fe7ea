#pragma once

#include "jobs/layers.h"
#include "jobs/metadata.h"

namespace raykiln {

/// All that a render or a merge leaves to be saved.
struct Picture {
  Film film;          ///< It may have no pixels, if `colors` has them.
  FloatImage colors;  ///< It may have no pixels, until the film is developed.
  ImagePlanes layers;
  GuideImage guides;
  SampleCounts samples;
  ImageMetadata metadata;
  bool is_complete = true;
  std::string failure;  ///< To be reported once it is saved.
};

}  // namespace raykiln
