#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "render/integrator_types.h"

namespace raykiln {

/// The mean luminance that pilot paths have found by scattering, without its fireflies. There are
/// RK_TRAINING_POINTS points for each path.
double mean_brightness(std::span<const RkTrainingPoint> points);

/// The width that counts as one pixel for the cells of an RkPhotonGrid.
struct Footprint {
  vec3 centre{0};
  double least = 0, per_distance = 0;

  double at(vec3 point) const { return std::max(least, per_distance * distance(point, centre)); }
};

/// Where the camera's paths gather light, from the points of a few pilot paths.
class ViewSurvey {
 public:
  /// The fine grid, and the coarse one.
  static constexpr size_t grids = 2;

  /// If they have seen nothing, all of the scene counts alike.
  ViewSurvey(std::span<const RkTrainingPoint> points, const RkCamera& camera, double scene_radius);

  /// Fits the footprints to another camera or size. Returns false if that sees too different a view.
  bool follow(const RkCamera& camera);

  double brightness() const { return brightness_; }
  double pixels() const { return pixels_; }
  const Footprint& footprint(size_t grid) const { return footprints_[grid]; }
  /// Spheres around much, most and well more than all of what is seen.
  const std::vector<vec4>& spheres() const { return spheres_; }
  /// The image's mean luminance for each unit of flux that lands here, by way of that grid.
  double importance(size_t grid, vec3 point) const;

 private:
  struct Voxel {
    double throughput = 0;
    int points = 0;
  };

  /// The voxel of the deepest level that holds it.
  glm::i64vec3 place_of(vec3 point) const;
  int finest_level(size_t grid, vec3 point) const;
  void fit_footprints(const RkCamera& camera);
  void add_to_voxels(std::span<const RkTrainingPoint> points);

  RkCamera surveyed_;
  double brightness_, pixels_ = 0;
  double near_ = 0;  ///< The distance of the nearer surfaces in the image.
  vec3 middle_{0};
  std::array<Footprint, grids> footprints_;
  std::vector<vec4> spheres_;
  double scene_width_;
  std::array<std::unordered_map<uint64_t, Voxel>, grids> voxels_;
};

}  // namespace raykiln
