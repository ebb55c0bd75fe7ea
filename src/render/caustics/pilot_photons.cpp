#include "render/caustics/pilot_photons.h"

#include <algorithm>
#include <numbers>

namespace raykiln {
namespace {

/// A closer target holds so many of the pilots.
constexpr size_t pilots_per_target = 48;
/// Its centre is only one photon, and a gap at its edge would get rare, bright ones.
constexpr float target_margin = 1.5f;
/// It is worth having if they make this share of the variance.
constexpr double min_variance_share = 0.3;
/// The view is resolved if many land where importance is at least this share of the highest.
constexpr double rival_importance = 0.1;

}  // namespace

std::vector<PilotPhoton> weigh_pilots(std::span<const RkPhoton> list, const ViewSurvey& view) {
  const size_t count = list.size() / 2;
  std::vector<PilotPhoton> pilots;
  for (size_t i = 0; i < count; ++i) {
    const RkPhoton& photon = list[i];
    if (!(photon.flux > 0)) continue;
    PilotPhoton pilot{photon.history >> 21,
                      photon.history >> 16 & 31,
                      list[count + i].position,
                      photon.flux,
                      view.importance(0, photon.position),
                      0,
                      0};
    for (size_t grid = 0; grid < ViewSurvey::grids; ++grid) {
      const double brightness =
          photon.flux * (grid == 0 ? pilot.importance : view.importance(grid, photon.position));
      const double width = view.footprint(grid).at(photon.position);
      pilot.brightness += brightness;
      pilot.variance += brightness * typical_albedo * photon.flux * double(count) /
                        (view.pixels() * std::numbers::pi * width * width);
    }
    pilots.push_back(pilot);
  }
  return pilots;
}

std::optional<vec4> closer_target(std::span<const PilotPhoton> photons, uint32_t entry, bool is_noisy) {
  std::vector<PilotPhoton> own;
  std::ranges::copy_if(photons, std::back_inserter(own),
                       [&](const PilotPhoton& photon) { return photon.entry == entry; });
  if (own.size() < 2) return std::nullopt;
  const PilotPhoton best = *std::ranges::max_element(
      own, {}, [](const PilotPhoton& photon) { return std::pair(photon.importance, photon.variance); });
  const vec3 centre = best.first_turn;
  const auto reach = [&](const PilotPhoton& photon) { return distance(photon.first_turn, centre); };
  const size_t held = std::min(pilots_per_target, own.size());
  std::ranges::nth_element(own, own.begin() + ptrdiff_t(held - 1), {}, reach);
  double inside = 0, all = 0;
  size_t rivals = 0;
  for (size_t i = 0; i < own.size(); ++i) {
    all += own[i].variance;
    rivals += own[i].importance > rival_importance * best.importance;
    if (i < held) inside += own[i].variance;
  }
  const float radius = target_margin * reach(own[held - 1]);
  const bool helps = rivals < held / 2 || (is_noisy && inside >= min_variance_share * all);
  // Floats cannot aim any closer.
  if (!helps || !(radius > 1e-5f * length(centre))) return std::nullopt;
  return vec4(centre, radius);
}

}  // namespace raykiln
