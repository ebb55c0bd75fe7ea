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
constexpr float max_zoom = 1.5f;

/// The scene is one voxel of level 0, and each level halves their width.
constexpr int deepest_level = 24;

/// `place` is a voxel of the deepest level.
uint64_t voxel_key(glm::i64vec3 place, int level) {
  uint64_t key = level;
  for (int axis = 0; axis < 3; ++axis)
    key = key * 0x9e3779b97f4a7c15 + uint64_t(place[axis] >> (deepest_level - level));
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
    : surveyed_(camera),
      brightness_(mean_brightness(points)),
      scene_width_(2 * std::max(scene_radius, 1e-30)) {
  std::vector<vec3> seen;
  for (size_t i = 0; i < points.size(); i += RK_TRAINING_POINTS)
    if (points[i].reflected > 0) seen.push_back(points[i].position);
  if (seen.empty()) seen.push_back(camera.position + camera.forward * float(scene_radius));

  std::vector<double> values(seen.size());
  const auto measure = [&](const auto& value_of) { std::ranges::transform(seen, values.begin(), value_of); };
  measure([&](vec3 point) { return distance(point, camera.position); });
  // Surfaces beside the camera would otherwise get cells that are too small for any photon.
  near_ = std::max(quantile(values, 0.25), 1e-6 * scene_radius);
  for (int axis = 0; axis < 3; ++axis) {
    measure([&](vec3 point) { return point[axis]; });
    middle_[axis] = float(quantile(values, 0.5));
  }
  fit_footprints(camera);

  measure([&](vec3 point) { return distance(point, middle_); });
  for (const double radius : {quantile(values, 0.6), quantile(values, 0.95), 3 * quantile(values, 0.95)})
    spheres_.emplace_back(middle_, std::max(radius, footprints_[0].least));
  add_to_voxels(points);
}

void ViewSurvey::fit_footprints(const RkCamera& camera) {
  pixels_ = double(camera.width) * camera.height;
  const double on_screen = 2.0 * camera.half_height / camera.height;
  footprints_[0] = camera.kind == RK_CAMERA_ORTHOGRAPHIC
                       ? Footprint{camera.position, on_screen, 0}
                       : Footprint{camera.position, on_screen * near_, on_screen};
  footprints_[1] = {middle_, coarse_pixels * footprints_[0].at(middle_), coarse_pixels / std::sqrt(pixels_)};
}

bool ViewSurvey::follow(const RkCamera& camera) {
  fit_footprints(camera);
  const float depth = distance(surveyed_.position, middle_);
  const float shift =
      distance(camera.position + camera.forward * depth, surveyed_.position + surveyed_.forward * depth);
  const float zoom =
      distance(camera.position, middle_) * camera.half_height / (depth * surveyed_.half_height);
  return camera.kind == surveyed_.kind && shift < spheres_[0].w && zoom > 1 / max_zoom && zoom < max_zoom;
}

void ViewSurvey::add_to_voxels(std::span<const RkTrainingPoint> points) {
  const double paths = double(points.size()) / RK_TRAINING_POINTS;
  for (size_t i = 0; i < points.size(); ++i) {
    const RkTrainingPoint& point = points[i];
    if (!(point.reflected > 0)) continue;
    const size_t grid = i % RK_TRAINING_POINTS > 0;
    const glm::i64vec3 place = place_of(point.position);
    for (int level = finest_level(grid, point.position); level >= 0; --level) {
      Voxel& voxel = voxels_[grid][voxel_key(place, level)];
      voxel.throughput += std::min(point.reflected, 1.0f) / paths;
      ++voxel.points;
    }
  }
}

glm::i64vec3 ViewSurvey::place_of(vec3 point) const {
  // The shift keeps walls at round coordinates out of the voxels' faces.
  return glm::clamp((dvec3(point) / scene_width_ + 0.4321987) * double(1 << deepest_level), -1e15, 1e15);
}

int ViewSurvey::finest_level(size_t grid, vec3 point) const {
  const double side = std::sqrt(pixels_ / 2) / voxels_per_image_side * footprints_[grid].at(point);
  return std::clamp(std::ilogb(scene_width_ / side), 0, deepest_level);
}

double ViewSurvey::importance(size_t grid, vec3 point) const {
  const glm::i64vec3 place = place_of(point);
  double share = 1 / (std::numbers::pi * scene_width_ * scene_width_);
  for (int level = finest_level(grid, point); level >= 0; --level) {
    if (const auto found = voxels_[grid].find(voxel_key(place, level));
        found != voxels_[grid].end() && found->second.points >= min_voxel_points)
      return share * found->second.throughput * double(uint64_t(1) << 2 * level);
    share *= share_per_level;
  }
  return share * unseen_throughput;
}

}  // namespace raykiln
