#include "render/caustics/photon_mapper.h"

#include <algorithm>
#include <bit>
#include <random>

#include "render/feature_switches.h"
#include "render/path/schedule.h"

namespace raykiln {
namespace {

/// Pilot maps go on while they lead to closer targets.
constexpr int min_pilot_rounds = 2, max_pilot_rounds = 6;
constexpr size_t targets_per_round = 2;
constexpr double pilot_photons = 1 << 14;
/// A photon is stored up to half a cell above where it lands.
constexpr double pilot_cell_pixels = 0.01;
/// Photons cost about as much as a caustic whose paths have this relative variance.
constexpr double min_path_variance = 2;
/// As CausticNoise::of_photons.
constexpr double min_variance_to_aim_closer = 2;
/// Cells are widened to keep a sample's relative variance below this, up to this share of the scene's radius.
constexpr double max_photon_variance = 0.5, max_cell_share = 0.01;
constexpr double min_photons_per_pixel = 1.0 / 64, max_photons_per_pixel = 1;
/// A photon can fill a cell of each grid.
constexpr uint32_t table_per_photon = 3;
constexpr double min_photons_per_map = 256, max_photons_per_map = 2.0 * RK_RESERVOIR_ITEMS / table_per_photon;
constexpr uint32_t max_samples_per_map = 16;
/// The first map's cells are so many pixels wide, and later ones shrink with this power of the sample's
/// index.
constexpr double first_cell_pixels = 4, cell_shrinking = -0.125;
/// In square pixels, and relative to the pixel, some hundreds of samples into a render.
constexpr double typical_cell_area = 6, typical_path_variance = 0.3;
/// A smaller image gets cells of fewer pixels, and more photons for each pixel. A larger one gets the
/// reverse.
constexpr double least_pixels = 512 * 512, most_pixels = 1 << 23;
/// A block is between half of its bound and all of it.
constexpr double mean_block_share = 0.72;
/// With more, rk_photon_block would need more steps.
constexpr double max_block_per_distance = 0.25;

/// Pixels of the size that cells are measured in, for each real one.
double resolution_scale(double pixels) {
  return pixels < least_pixels ? std::sqrt(least_pixels / pixels) : std::min(most_pixels / pixels, 1.0);
}

/// The geometric mean of the photons' flux, times their number. `fallback` counts as one more.
double typical_flux(std::span<const PilotPhoton> photons, double fallback) {
  double logs = std::log(fallback);
  for (const PilotPhoton& photon : photons) logs += std::log(photon.flux * pilot_photons);
  return std::exp(logs / double(photons.size() + 1));
}

void reserve(compute::Device& device, BufferPointer& buffer, size_t bytes) {
  if (buffer->bytes() >= bytes) return;
  buffer.reset();
  buffer = device.create_buffer(bytes);
}

}  // namespace

PhotonMapper::PhotonMapper(compute::Device& device, const DeviceScene& uploaded)
    : device_(device),
      uploaded_(uploaded),
      program_(uploaded.programs(), "entry/trace_photons.cl"),
      buffers_(device),
      table_(device.create_buffer(0)) {}

void PhotonMapper::restart(const Scene& scene, bool is_blurred) {
  buffers_.map = {.drops_caustics = scene.render.caustics == Caustics::off};
  photons_per_sample_ = 0;
  map_sample_ = RK_NONE;
  needs_plan_ = false;
  if (scene.render.caustics != Caustics::automatic || scene.render.bounces == 0 || !has_casters(scene))
    return;
  aim_ = PhotonAim(uploaded_.light_sources(), uploaded_.world().radius);
  if (aim_.empty()) return;
  targets_ = PhotonTargets(scene, uploaded_);
  scene_ = scene;
  is_blurred_ = is_blurred;
  needs_plan_ = !targets_.empty();
}

void PhotonMapper::plan(std::span<const RkTrainingPoint> points) {
  needs_plan_ = false;
  view_.emplace(points, uploaded_.world().camera, uploaded_.world().radius);
  for (const vec4 sphere : view_->spheres()) targets_.add(sphere);
  aim_.spread_over(targets_.count());
  planned_lights_ = uploaded_.light_sources().size();
  for (int round = 1;; ++round) {
    const std::vector<PilotPhoton> pilots = trace_pilots(round);
    typical_flux_ = typical_flux(pilots, aim_.total_flux(uploaded_.world().radius));
    const CausticNoise noise = aim_.learn(pilots, view_->brightness());
    if (aim_.empty() || noise.of_paths < min_path_variance) return;
    const bool aims_closer =
        round < max_pilot_rounds && add_targets(pilots, noise.of_photons > min_variance_to_aim_closer);
    if (round >= min_pilot_rounds && !aims_closer) return choose_size(noise.of_photons);
  }
}

std::vector<PilotPhoton> PhotonMapper::trace_pilots(int round) {
  aim(aim_, scene_);
  begin_map(~uint32_t(round), pilot_photons, pilot_cell_pixels);
  std::vector<RkPhoton> list(2 * size_t(pilot_photons));
  reserve(device_, buffers_.list, std::span(list).size_bytes());
  buffers_.list->write(list);
  launch(0, uint32_t(pilot_photons));
  buffers_.list->read_bytes(std::as_writable_bytes(std::span(list)), 0);
  buffers_.map = {};
  return weigh_pilots(list, *view_);
}

bool PhotonMapper::add_targets(std::span<const PilotPhoton> pilots, bool is_noisy) {
  const size_t before = targets_.count();
  for (const uint32_t entry : aim_.main_entries(targets_per_round))
    if (const auto sphere = closer_target(pilots, entry, is_noisy); sphere && !targets_.is_full()) {
      targets_.add(*sphere);
      aim_.add_target(entry);
    }
  return targets_.count() > before;
}

void PhotonMapper::choose_size(double variance) {
  const double pixels = view_->pixels(), scale = resolution_scale(pixels);
  // The count of least error for the time, where a photon costs as much as a path.
  const double best = std::sqrt(variance / (typical_cell_area * typical_path_variance));
  photons_per_sample_ =
      std::clamp(std::clamp(best, min_photons_per_pixel, max_photons_per_pixel) * pixels * scale,
                 min_photons_per_map, max_photons_per_map);
  max_samples_per_map_ = is_blurred_
                             ? 1
                             : std::bit_floor(std::min(uint32_t(max_photons_per_map / photons_per_sample_),
                                                       max_samples_per_map));
  // Where even the most photons are too few, as in a close view, blur is the lesser evil.
  const double needed = std::sqrt(variance * pixels / (photons_per_sample_ * max_photon_variance));
  const double widest = max_cell_share * uploaded_.world().radius / view_->footprint(0).least;
  cell_pixels_ =
      scene_.render.caustic_blur * std::max(first_cell_pixels / std::sqrt(scale), std::min(needed, widest));
  aim(aim_, scene_);
}

uint32_t PhotonMapper::first_of_map(uint32_t sample) const {
  return sample < max_samples_per_map_ ? std::bit_floor(sample) : sample - sample % max_samples_per_map_;
}

uint32_t PhotonMapper::end_of_map(uint32_t sample) const {
  if (photons_per_sample_ == 0) return UINT32_MAX;
  const uint32_t first = first_of_map(sample);
  return first + std::clamp(first, 1u, max_samples_per_map_);
}

uint64_t PhotonMapper::trace(uint32_t sample, uint64_t max_photons, const Scene* moment) {
  if (photons_per_sample_ == 0) return 0;
  RkPhotonMap& map = buffers_.map;
  if (const uint32_t first = first_of_map(sample); first != map_sample_) {
    if (is_blurred_ && !follow(moment ? *moment : scene_)) return 0;
    const double samples = end_of_map(sample) - first;
    begin_map(first, photons_per_sample_ * samples,
              cell_pixels_ * std::pow(first + samples / 2 + 0.5, cell_shrinking));
    const uint32_t photons = map.side * map.side;
    map.samples = uint32_t(samples);
    map.cell_mask = std::bit_ceil(table_per_photon * photons) - 1;
    // Paths that share a map have less noise from it, unless they are of the same pixel.
    map.per_sample = float(photons / std::sqrt(samples));
    map.flux_unit = float(typical_flux_ / photons);
    reserve(device_, buffers_.list, photons * sizeof(RkPhoton));
    reserve(device_, buffers_.cells, (map.cell_mask + 1) * sizeof(RkReservoir));
    compute::Kernel& clear = program_.kernel("clear_cells");
    clear.set("cells", *buffers_.cells);
    clear.set("count", map.cell_mask + 1);
    device_.launch(clear,
                   {.threads = {std::max(map.cell_mask + 1, 65536u), 1, 1}, .block = ivec3(256, 1, 1)});
    map_sample_ = first;
    photons_done_ = 0;
  }
  const auto count =
      uint32_t(std::min<uint64_t>(std::max<uint64_t>(max_photons, 1), map.side * map.side - photons_done_));
  if (count > 0) launch(photons_done_, count);
  photons_done_ += count;
  return count;
}

bool PhotonMapper::follow(const Scene& moment) {
  map_sample_ = RK_NONE;
  buffers_.map = {};
  PhotonAim present = aim_;
  // A light that goes on or off within the shutter's time changes the light table.
  if (uploaded_.light_sources().size() != planned_lights_) {
    present = PhotonAim(uploaded_.light_sources(), uploaded_.world().radius);
    present.spread_over(targets_.count());
  }
  if (!present.empty()) aim(present, moment);
  return !present.empty();
}

void PhotonMapper::aim(const PhotonAim& aim, const Scene& moment) {
  const size_t table_size = uploaded_.world().light_table_size;
  const auto store = [&](BufferPointer& buffer, const auto& items) {
    reserve(device_, buffer, std::span(items).size_bytes());
    buffer->write(items);
  };
  const std::vector<vec4> spheres = targets_.spheres(moment, uploaded_);
  store(buffers_.targets, spheres);
  store(buffers_.sources, aim.packed_sources(table_size));
  store(table_, aim.table(table_size));
  const dvec3 centre =
      moment.bounds.empty() ? dvec3(spheres[0]) : moment.bounds.centre() - uploaded_.origin();
  // With room for what an animation moves out of the scene's box.
  scene_radius_ =
      2 * std::max<double>(spheres[0].w, distance(centre, dvec3(spheres[0])) + uploaded_.world().radius);
}

void PhotonMapper::begin_map(uint32_t salt, double photons, double cell_pixels) {
  std::seed_seq seeds{scene_.render.seed, salt};
  std::array<uint32_t, 9> bits;
  seeds.generate(bits.begin(), bits.end());
  const auto unit = [&](int i) { return float(bits[i] >> 8) * 0x1p-24f; };
  const double block_pixels = RK_CELLS_PER_BLOCK / mean_block_share * cell_pixels;
  const float near_size = std::exp2(unit(0));
  const auto grid = [&](const Footprint& footprint) {
    return RkPhotonGrid{
        .centre = footprint.centre,
        .scale = float(near_size / (block_pixels * footprint.least)),
        .offset = vec3(unit(1), unit(2), unit(3)) * 256.0f,
        .size_per_distance = float(std::min(block_pixels * footprint.per_distance, max_block_per_distance))};
  };
  buffers_.map = {.fine = grid(view_->footprint(0)),
                  .coarse = grid(view_->footprint(1)),
                  .axis_weights = 1.0f + vec3(unit(4), unit(5), unit(6)),
                  .near_size = near_size,
                  .side = std::max(uint32_t(std::sqrt(photons)) / 8, 1u) * 8,
                  .index_mask = bits[7] % RK_RESERVOIR_ITEMS,
                  .scene_radius = float(scene_radius_),
                  .seed = bits[8],
                  .samples = 1};
}

void PhotonMapper::launch(uint32_t first, uint32_t count) {
  compute::Kernel& kernel = program_.kernel("trace_photons");
  uploaded_.bind(kernel);
  buffers_.bind(kernel);
  kernel.set("photon_table", *table_);
  kernel.set("first", first);
  kernel.set("count", count);
  device_.launch(kernel, padded_shape(count));
}

}  // namespace raykiln
