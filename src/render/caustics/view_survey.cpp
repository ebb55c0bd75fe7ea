#include "render/caustics/view_survey.h"

#include <algorithm>
#include <numbers>

namespace raykiln {
namespace {

constexpr double voxels_per_image_side = 12;
/// A voxel with fewer points says too little, so a larger one is asked.
constexpr int min_voxel_points = 3;
/// A larger voxel only tells that paths are near, so it counts for less.
constexpr double share_per_level = 0.25;
constexpr double unseen_throughput = 0.01;
/// A cell of the coarse grid is so many times as wide as a fine one in the middle of the view.
constexpr double coarse_pixels = 2.5;

uint64_t voxel_key(vec3 point, int level) {
  // The shift keeps walls at round coordinates out of the voxels' faces.
  const glm::i64vec3 place(glm::clamp(floor(dvec3(point) * std::ldexp(1.0, -level) + 0.4321), -1e15, 1e15));
  uint64_t key = level;
  for (int axis = 0; axis < 3; ++axis) key = key * 0x9e3779b97f4a7c15 + uint64_t(place[axis]);
  return key;
}

double quantile(std::vector<double>& values, double share) {
  const auto place = values.begin() + ptrdiff_t(share * double(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace

double mean_brightness(std::span<const RkTrainingPoint> points) {
  std::vector<double> lights;
  for (size_t i = 0; i < points.size(); i += RK_TRAINING_POINTS)
    if (points[i].light > 0) lights.push_back(points[i].light);
  if (lights.empty()) return 0;
  const double cap = quantile(lights, 0.99);
  double sum = 0;
  for (const double light : lights) sum += std::min(light, cap);
  size_t scattered = 0;
  for (size_t i = 0; i < points.size(); i += RK_TRAINING_POINTS) scattered += points[i].reflected > 0;
  return sum / double(scattered);
}

ViewSurvey::ViewSurvey(std::span<const RkTrainingPoint> points, const RkCamera& camera, double scene_radius)
    : brightness_(mean_brightness(points)),
      pixels_(double(camera.width) * camera.height),
      coarsest_level_(std::ilogb(std::max(scene_radius, 1e-30)) + 1) {
  std::vector<vec3> seen;
  for (size_t i = 0; i < points.size(); i += RK_TRAINING_POINTS)
    if (points[i].reflected > 0) seen.push_back(points[i].position);
  if (seen.empty()) seen.push_back(camera.position + camera.forward * float(scene_radius));

  std::vector<double> values(seen.size());
  const auto measure = [&](const auto& value_of) { std::ranges::transform(seen, values.begin(), value_of); };
  measure([&](vec3 point) { return distance(point, camera.position); });
  // Surfaces beside the camera would otherwise get cells that are too small for any photon.
  const double near = std::max(quantile(values, 0.25), 1e-6 * scene_radius);
  const double on_screen = 2.0 * camera.half_height / camera.height;
  footprints_[0] = camera.kind == RK_CAMERA_ORTHOGRAPHIC
                       ? Footprint{camera.position, on_screen, 0}
                       : Footprint{camera.position, on_screen * near, on_screen};
  vec3 middle;
  for (int axis = 0; axis < 3; ++axis) {
    measure([&](vec3 point) { return point[axis]; });
    middle[axis] = float(quantile(values, 0.5));
  }
  footprints_[1] = {middle, coarse_pixels * footprints_[0].at(middle), coarse_pixels / std::sqrt(pixels_)};

  measure([&](vec3 point) { return distance(point, middle); });
  for (const double radius : {quantile(values, 0.6), quantile(values, 0.95), 3 * quantile(values, 0.95)})
    spheres_.emplace_back(middle, std::max(radius, footprints_[0].least));
  add_to_voxels(points);
}

void ViewSurvey::add_to_voxels(std::span<const RkTrainingPoint> points) {
  const double paths = double(points.size()) / RK_TRAINING_POINTS;
  for (size_t i = 0; i < points.size(); ++i) {
    const RkTrainingPoint& point = points[i];
    if (!(point.reflected > 0)) continue;
    const size_t grid = i % RK_TRAINING_POINTS > 0;
    for (int level = finest_level(grid, point.position); level <= coarsest_level_; ++level) {
      Voxel& voxel = voxels_[grid][voxel_key(point.position, level)];
      voxel.throughput += std::min(point.reflected, 1.0f) / paths;
      ++voxel.points;
    }
  }
}

int ViewSurvey::finest_level(size_t grid, vec3 point) const {
  const double side = std::sqrt(2 * pixels_) / voxels_per_image_side * footprints_[grid].at(point);
  return std::clamp(std::ilogb(side), coarsest_level_ - 24, coarsest_level_);
}

double ViewSurvey::importance(size_t grid, vec3 point) const {
  const int finest = finest_level(grid, point);
  double share = 1 / std::numbers::pi;
  for (int level = finest; level <= coarsest_level_; ++level) {
    if (const auto found = voxels_[grid].find(voxel_key(point, level));
        found != voxels_[grid].end() && found->second.points >= min_voxel_points)
      return std::ldexp(share * found->second.throughput, -2 * level);
    share *= share_per_level;
  }
  return std::ldexp(share * unseen_throughput, -2 * coarsest_level_);
}

}  // namespace raykiln
