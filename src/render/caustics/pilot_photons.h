#pragma once

#include <optional>

#include "render/caustics/view_survey.h"

namespace raykiln {

inline constexpr double typical_albedo = 0.5;

/// A photon of a pilot map that has landed.
struct PilotPhoton {
  uint32_t entry, target;
  vec3 first_turn;
  double flux;
  double importance;  ///< Where it landed, for the fine grid.
  double brightness;  ///< What it adds to the image's mean.
  double
      variance;  ///< What it adds to that of a pixel, with cells one pixel wide and a photon for each pixel.
};

/// `list` is as entry/trace_photons.cl leaves it.
std::vector<PilotPhoton> weigh_pilots(std::span<const RkPhoton> list, const ViewSurvey& view);

/// A sphere around the points where the photons of that light turned which landed nearest to the view. There
/// is one if they were too sparse to resolve it or, where the image `is_noisy`, if they make much of that
/// noise.
std::optional<vec4> closer_target(std::span<const PilotPhoton> photons, uint32_t entry, bool is_noisy);

}  // namespace raykiln
