#pragma once

#include <functional>

#include "render/caustics/photon_aim.h"
#include "render/caustics/photon_targets.h"

namespace raykiln {

/// A photon can fill a cell of each grid, and a search needs empty ones.
inline constexpr uint32_t table_cells_per_photon = 3;
inline constexpr uint32_t max_photons_per_map = 2 * RK_RESERVOIR_ITEMS / table_cells_per_photon;

/// How many photons a view needs, where they are aimed, and how wide their cells are.
class PhotonPlan {
 public:
  /// Traces a pilot map of `pilot_photons` by the plan so far, and returns the list of
  /// entry/trace_photons.cl.
  using PilotTracer = std::function<std::vector<RkPhoton>(int round)>;
  static constexpr uint32_t pilot_photons = 1 << 14;

  /// Finds the lights and the casters. `learn` must follow, unless it `is_idle`.
  PhotonPlan(const Scene& scene, const DeviceScene& uploaded);

  /// Whether no photons are needed.
  bool is_idle() const { return aim_.empty() || targets_.empty(); }
  /// `points` are those of pilot paths.
  void learn(std::span<const RkTrainingPoint> points, const RkWorld& world, const PilotTracer& trace);
  /// Makes what it has learned serve the scene of the `fresh` plan, and returns whether it can.
  bool adapt_to(const PhotonPlan& fresh, const RkWorld& world);

  /// With motion blur, the lights may differ from those that were planned for.
  PhotonAim aim_for(const DeviceScene& uploaded) const;
  const PhotonTargets& targets() const { return targets_; }
  const ViewSurvey& view() const { return *view_; }
  double photons_per_sample() const { return photons_per_sample_; }
  /// The width of the first sample's cells.
  double cell_pixels() const { return cell_pixels_; }
  /// That of a photon, times their number.
  double typical_flux() const { return typical_flux_; }

 private:
  /// Returns whether it found any.
  bool add_targets(std::span<const PilotPhoton> pilots);
  void choose_size(double scene_radius);

  size_t lights_;
  PhotonAim candidates_, aim_;
  PhotonTargets targets_;
  std::optional<ViewSurvey> view_;
  CausticNoise noise_;
  double photons_per_sample_ = 0, cell_pixels_ = 0, typical_flux_ = 0;
};

}  // namespace raykiln
