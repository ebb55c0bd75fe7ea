#pragma once

#include <array>

#include "render/caustics/pilot_photons.h"
#include "render/upload/packed_lights.h"

namespace raykiln {

/// What a pilot map says about the noise of caustics. Variances are of one sample, relative to the image.
struct CausticNoise {
  double of_paths = 0;    ///< With no photons; infinite if a light of no size casts them.
  double of_photons = 0;  ///< With one photon for each pixel, in cells one pixel wide.
};

/// How photons are shared among the lights, and each light's among the targets.
class PhotonAim {
 public:
  PhotonAim() = default;
  /// Shares them evenly among the lights that are small enough for paths to miss.
  PhotonAim(std::span<const LightSource> lights, double scene_radius);

  bool empty() const { return sources_.empty(); }
  /// Whether the same entries of the light table are sources, and the same of them have no size.
  bool has_same_sources(const PhotonAim& other) const;
  /// That of its sources into a scene of this size.
  double total_flux(double scene_radius) const;
  void spread_over(size_t targets);
  /// Moves the shares towards the least variance, given the photons of a map that was aimed by the present
  /// ones. `brightness` is the image's without them.
  CausticNoise learn(std::span<const PilotPhoton> photons, double brightness);
  /// The entries of up to `count` lights that get the most photons.
  std::vector<uint32_t> main_entries(size_t count) const;
  /// Gives one more target half of that light's photons, and of the sky's, whose sun may span several bins.
  void add_target(uint32_t entry);

  /// The CDF of the sources, over a light table of that size.
  std::vector<float> table(size_t size) const;
  /// One for each entry of that table.
  std::vector<RkPhotonSource> packed_sources(size_t size) const;

 private:
  using Shares = std::array<double, RK_PHOTON_TARGETS>;
  struct Source {
    LightSource light;
    double probability = 0;
    Shares targets{};
  };

  /// The distant sources, or the others.
  struct Family {
    double strength = 0, probability = 0;
    Shares targets{};
  };

  void move_shares(std::span<const Shares> variances, double brightness);

  std::vector<Source> sources_;
  size_t targets_ = 1;
};

}  // namespace raykiln
