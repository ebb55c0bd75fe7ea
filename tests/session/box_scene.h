#pragma once

#include "core/kernel_types.h"
#include "core/resources.h"
#include "io/load_scene.h"

namespace raykiln {

/// One scene for all tests, so that they share its compiled kernels.
inline Scene box_scene(ivec2 size) {
  Scene scene = load_scene({data_folder() / "scenes/cornell-box.toml"});
  scene.render.size = size;
  return scene;
}

inline bool operator==(const RkFilmPixel& a, const RkFilmPixel& b) {
  return a.sum == b.sum && a.samples == b.samples && a.luminance_squares == b.luminance_squares &&
         a.caught_light == b.caught_light && a.caught_unshadowed == b.caught_unshadowed;
}

}  // namespace raykiln
