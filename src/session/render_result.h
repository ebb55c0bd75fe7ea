#pragma once

#include "io/array_files.h"
#include "io/exr_file.h"
#include "session/film/metadata.h"

namespace raykiln {

/// What a denoiser needs to know of each pixel.
struct GuideImage {
  int samples = 0;
  std::vector<RkGuide> sums;
};

/// One rendered or merged image.
struct RenderResult {
  FloatImage colors;  ///< Linear and premultiplied. It may have no pixels until the film is resolved.
  ImagePlanes aovs;   ///< By channel, such as "depth.Z".
  ImagePlanes
      kernel_layers;  ///< The further images of a user's kernel. They join `aovs` before the output driver.
  std::vector<SavedMemory> saved;
  uint64_t non_finite_samples = 0,
           non_finite_pixels = 0;    ///< Counted for a kernel other than the path tracer.
  std::optional<Backdrop> backdrop;  ///< For this image's region. It goes behind `colors` and their layers.
  Film film;                         ///< An output driver gets its pixels, and the guides, only with a part.
  GuideImage guides;
  SampleCounts samples;
  ImageMetadata metadata;
  std::optional<double> seconds;  ///< That rendering took.
  bool is_complete = true;
  std::string failure;  ///< The session throws it once the output driver has the image.
};

/// How the image is to be shown: by its metadata, and before its backdrop.
FilmSettings film_of(const RenderResult& result);

}  // namespace raykiln
