#include "render/caustics/photon_plan.h"

#include <algorithm>

namespace raykiln {
namespace {

/// Pilot maps go on while they lead to closer targets.
constexpr int min_pilot_rounds = 2, max_pilot_rounds = 6;
constexpr size_t targets_per_round = 2;
/// Photons cost about as much as a caustic whose paths have this relative variance.
constexpr double min_path_variance = 2;
/// As CausticNoise::of_photons.
constexpr double min_variance_to_aim_closer = 2;
/// Cells are widened to keep a sample's relative variance below this, up to this share of the scene's radius.
constexpr double max_photon_variance = 0.5, max_cell_share = 0.01;
constexpr double min_photons_per_pixel = 1.0 / 64, max_photons_per_pixel = 1, min_photons_per_sample = 256;
constexpr double first_cell_pixels = 4;
/// In square pixels, and relative to the pixel, some hundreds of samples into a render.
constexpr double typical_cell_area = 6, typical_path_variance = 0.3;
/// A smaller image gets cells of fewer pixels, and more photons for each pixel. A larger one gets the
/// reverse.
constexpr double least_pixels = 512 * 512, most_pixels = 1 << 23;

/// Pixels of the size that cells are measured in, for each real one.
double resolution_scale(double pixels) {
  return pixels < least_pixels ? std::sqrt(least_pixels / pixels) : std::min(most_pixels / pixels, 1.0);
}

/// The geometric mean of the photons' flux, times their number. `fallback` counts as one more.
double mean_flux(std::span<const PilotPhoton> photons, double fallback) {
  double logs = std::log(fallback);
  for (const PilotPhoton& photon : photons) logs += std::log(photon.flux * PhotonPlan::pilot_photons);
  return std::exp(logs / double(photons.size() + 1));
}

}  // namespace

PhotonPlan::PhotonPlan(const Scene& scene, const DeviceScene& uploaded)
    : lights_(uploaded.light_sources().size()),
      candidates_(uploaded.light_sources(), uploaded.world().radius),
      aim_(candidates_) {
  if (!aim_.empty()) targets_ = PhotonTargets(scene, uploaded);
}

void PhotonPlan::learn(std::span<const RkTrainingPoint> points, const RkWorld& world,
                       const PilotTracer& trace) {
  view_.emplace(points, world.camera, world.radius);
  for (const vec4 sphere : view_->spheres()) targets_.add(sphere);
  aim_.spread_over(targets_.count());
  for (int round = 1;; ++round) {
    const std::vector<PilotPhoton> pilots = weigh_pilots(trace(round), *view_);
    typical_flux_ = mean_flux(pilots, aim_.total_flux(world.radius));
    noise_ = aim_.learn(pilots, view_->brightness());
    if (noise_.of_paths < min_path_variance) aim_ = {};
    if (is_idle()) return;
    const bool aims_closer = round < max_pilot_rounds && add_targets(pilots);
    if (round >= min_pilot_rounds && !aims_closer) break;
  }
  choose_size(world.radius);
}

bool PhotonPlan::adapt_to(const PhotonPlan& fresh, const RkWorld& world) {
  if (!view_ || lights_ != fresh.lights_ || !candidates_.has_same_sources(fresh.candidates_) ||
      !targets_.has_same_casters(fresh.targets_) || !view_->follow(world.camera))
    return false;
  choose_size(world.radius);
  return true;
}

PhotonAim PhotonPlan::aim_for(const DeviceScene& uploaded) const {
  if (uploaded.light_sources().size() == lights_) return aim_;
  PhotonAim even(uploaded.light_sources(), uploaded.world().radius);
  even.spread_over(targets_.count());
  return even;
}

bool PhotonPlan::add_targets(std::span<const PilotPhoton> pilots) {
  const size_t before = targets_.count();
  for (const uint32_t entry : aim_.main_entries(targets_per_round))
    if (const auto sphere = closer_target(pilots, entry, noise_.of_photons > min_variance_to_aim_closer);
        sphere && !targets_.is_full()) {
      targets_.add(*sphere);
      aim_.add_target(entry);
    }
  return targets_.count() > before;
}

void PhotonPlan::choose_size(double scene_radius) {
  const double pixels = view_->pixels(), scale = resolution_scale(pixels);
  // The count of least error for the time, where a photon costs as much as a path.
  const double best = std::sqrt(noise_.of_photons / (typical_cell_area * typical_path_variance));
  photons_per_sample_ =
      std::clamp(std::clamp(best, min_photons_per_pixel, max_photons_per_pixel) * pixels * scale,
                 min_photons_per_sample, double(max_photons_per_map));
  // Where even the most photons are too few, as in a close view, blur is the lesser evil.
  const double needed = std::sqrt(noise_.of_photons * pixels / (photons_per_sample_ * max_photon_variance));
  const double widest = max_cell_share * scene_radius / view_->footprint(0).least;
  cell_pixels_ = std::max(first_cell_pixels / std::sqrt(scale), std::min(needed, widest));
}

}  // namespace raykiln
