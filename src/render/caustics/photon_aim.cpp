#include "render/caustics/photon_aim.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "render/upload/cdf.h"

namespace raykiln {
namespace {

using std::numbers::pi;

/// Paths find a light well unless it is so many times as bright as the surfaces that it shines on.
constexpr double min_contrast = 30;
/// The rest of the environment is left to paths.
constexpr size_t max_sky_sources = 12;
/// What is kept from learning: for all targets alike, and for the first, which misses nothing.
constexpr double even_share = 0.06, whole_share = 0.04;
/// Few pilots come from each light, so it takes this much from those of its kind, in proportion to its
/// strength.
constexpr double family_share = 0.3;
/// Below this share of the photons a light is left to paths, unless it has this contrast.
constexpr double min_source_share = 0.003, firefly_contrast = 300;

}  // namespace

PhotonAim::PhotonAim(std::span<const LightSource> lights, double scene_radius) {
  double brightness = 0;
  for (const LightSource& light : lights)
    brightness += light.strength / (4 * pi) / (light.is_distant ? 1 : 2 * scene_radius * scene_radius);
  for (const LightSource& light : lights)
    if (light.radiance > min_contrast * brightness) sources_.push_back({light});
  std::ranges::stable_sort(sources_, {}, [&](const Source& source) {
    return source.light.is_sky ? -source.light.strength : -HUGE_VAL;
  });
  const size_t groups =
      std::ranges::count_if(sources_, [](const Source& source) { return !source.light.is_sky; });
  sources_.resize(std::min(sources_.size(), groups + max_sky_sources));
}

bool PhotonAim::has_same_sources(const PhotonAim& other) const {
  return std::ranges::equal(sources_, other.sources_, [](const Source& a, const Source& b) {
    return a.light.entry == b.light.entry && std::isinf(a.light.radiance) == std::isinf(b.light.radiance);
  });
}

double PhotonAim::total_flux(double scene_radius) const {
  double flux = 0;
  for (const Source& source : sources_)
    flux += source.light.strength * (source.light.is_distant ? pi * scene_radius * scene_radius : 1);
  return flux;
}

void PhotonAim::spread_over(size_t targets) {
  targets_ = targets;
  for (Source& source : sources_) {
    source.probability = 1.0 / double(sources_.size());
    source.targets = {};
    std::fill_n(source.targets.begin(), targets, 1.0 / double(targets));
  }
}

CausticNoise PhotonAim::learn(std::span<const PilotPhoton> photons, double brightness) {
  std::vector<double> means(sources_.size());
  std::vector<Shares> variances(sources_.size());
  for (const PilotPhoton& photon : photons) {
    const size_t source =
        std::ranges::find(sources_, photon.entry, [](const Source& each) { return each.light.entry; }) -
        sources_.begin();
    means.at(source) += photon.brightness;
    variances[source].at(photon.target) += photon.variance;
  }

  brightness += std::accumulate(means.begin(), means.end(), 1e-30);
  CausticNoise noise;
  for (size_t i = 0; i < sources_.size(); ++i) {
    const double radiance = sources_[i].light.radiance, help = 1 / (1 + min_contrast * brightness / radiance);
    // However few of its photons have landed, no path will find a light of no size.
    noise.of_paths +=
        std::isinf(radiance) ? radiance : means[i] * typical_albedo * radiance / (brightness * brightness);
    for (double& variance : variances[i]) {
      variance *= help * help / (brightness * brightness);
      noise.of_photons += variance;
    }
  }
  move_shares(variances, brightness);
  return noise;
}

void PhotonAim::move_shares(std::span<const Shares> variances, double brightness) {
  // A step towards the mixture of least variance (Douc and others 2007).
  std::array<Family, 2> families;
  for (size_t i = 0; i < sources_.size(); ++i) {
    Source& source = sources_[i];
    Family& family = families[source.light.is_distant];
    for (size_t k = 0; k < targets_; ++k)
      family.targets[k] += source.targets[k] =
          std::sqrt(source.probability * source.targets[k] * variances[i][k]);
    family.probability += source.probability =
        std::accumulate(source.targets.begin(), source.targets.end(), 0.0);
  }
  const double total = families[0].probability + families[1].probability;
  std::erase_if(sources_, [&](const Source& source) {
    return source.light.radiance < firefly_contrast * brightness &&
           source.probability <= min_source_share * total;
  });

  for (const Source& source : sources_) families[source.light.is_distant].strength += source.light.strength;
  double sum = 0;
  for (Source& source : sources_) {
    const Family& family = families[source.light.is_distant];
    const double borrowed = family_share * source.light.strength / family.strength;
    const double learned = source.probability + borrowed * family.probability;
    for (size_t k = 0; k < targets_; ++k) {
      const double share =
          learned > 0 ? (source.targets[k] + borrowed * family.targets[k]) / learned : 1 / double(targets_);
      source.targets[k] =
          (1 - even_share - whole_share) * share + even_share / double(targets_) + (k == 0 ? whole_share : 0);
    }
    sum += source.probability = (total > 0 ? learned / total : 0) + even_share / double(sources_.size());
  }
  for (Source& source : sources_) source.probability /= sum;
}

std::vector<uint32_t> PhotonAim::main_entries(size_t count) const {
  std::vector<Source> sorted = sources_;
  std::ranges::stable_sort(sorted, std::greater(), &Source::probability);
  std::vector<uint32_t> entries;
  for (size_t i = 0; i < std::min(count, sorted.size()); ++i)
    if (sorted[i].probability > 0.25 * sorted[0].probability) entries.push_back(sorted[i].light.entry);
  return entries;
}

void PhotonAim::add_target(uint32_t entry) {
  for (Source& source : sources_) {
    const double share = source.light.entry == entry || source.light.is_sky ? 0.5 : even_share;
    for (double& earlier : source.targets) earlier *= 1 - share;
    source.targets.at(targets_) = share;
  }
  ++targets_;
}

std::vector<float> PhotonAim::table(size_t size) const {
  std::vector<double> weights(size - 1);
  for (const Source& source : sources_) weights[source.light.entry] = source.probability;
  std::vector<float> cdf(size);
  fill_cdf(weights, cdf);
  return cdf;
}

std::vector<RkPhotonSource> PhotonAim::packed_sources(size_t size) const {
  std::vector<RkPhotonSource> packed(size - 1);
  for (const Source& source : sources_) {
    packed[source.light.entry].rate = float(source.probability / source.light.strength);
    fill_cdf(source.targets, packed[source.light.entry].target_cdf);
  }
  return packed;
}

}  // namespace raykiln
