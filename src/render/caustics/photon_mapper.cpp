#include "render/caustics/photon_mapper.h"

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

#include "render/feature_switches.h"
#include "render/path/schedule.h"

namespace raykiln {
namespace {

/// A photon is stored up to half a cell above where it lands.
constexpr double pilot_cell_pixels = 0.01;
constexpr uint32_t max_samples_per_map = 16;
/// Cells shrink with this power of the sample's index.
constexpr double cell_shrinking = -0.125;
/// A block is between half of its bound and all of it.
constexpr double mean_block_share = 0.72;
/// With more, rk_photon_block would need more steps.
constexpr double max_block_per_distance = 0.25;
/// The photons of any further lights find out for themselves which solids they start in.
constexpr size_t max_probed_lights = 4096;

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
      table_(device.create_buffer(0)),
      light_solids_(device.create_buffer(max_probed_lights * sizeof(uint64_t))) {}

void PhotonMapper::restart(const Scene& scene, bool is_blurred, bool may_keep_plan) {
  forget_map();
  is_aimed_ = false;
  buffers_.map.drops_caustics = scene.render.caustics == Caustics::off;
  fresh_plan_.reset();
  if (may_use_photons(scene) && scene.render.bounces > 0)
    if (PhotonPlan fresh(scene, uploaded_); !fresh.is_idle()) fresh_plan_ = std::move(fresh);
  if (!(may_keep_plan && fresh_plan_ && plan_ && plan_->adapt_to(*fresh_plan_, uploaded_.world())))
    plan_.reset();
  scene_ = fresh_plan_ ? scene : Scene();
  is_blurred_ = is_blurred;
}

void PhotonMapper::plan(const std::function<std::vector<RkTrainingPoint>(const PhotonBuffers&)>& survey) {
  forget_map();
  plan_ = std::exchange(fresh_plan_, std::nullopt);
  plan_->learn(survey(buffers_), uploaded_.world(), [&](int round) { return trace_pilots(round); });
  is_aimed_ = false;
}

void PhotonMapper::forget_map() {
  buffers_.map = {};
  map_sample_ = RK_NONE;
}

std::vector<RkPhoton> PhotonMapper::trace_pilots(int round) {
  aim(scene_);
  describe_map(~uint32_t(round), PhotonPlan::pilot_photons, pilot_cell_pixels);
  std::vector<RkPhoton> list(2 * size_t(PhotonPlan::pilot_photons));
  reserve(device_, buffers_.list, std::span(list).size_bytes());
  buffers_.list->write(list);
  launch(0, PhotonPlan::pilot_photons);
  buffers_.list->read_bytes(std::as_writable_bytes(std::span(list)), 0);
  forget_map();
  return list;
}

uint32_t PhotonMapper::max_samples_of_map() const {
  if (is_blurred_) return 1;
  return std::bit_floor(
      std::min(uint32_t(max_photons_per_map / plan_->photons_per_sample()), max_samples_per_map));
}

uint32_t PhotonMapper::first_of_map(uint32_t sample) const {
  const uint32_t most = max_samples_of_map();
  return sample < most ? std::bit_floor(sample) : sample - sample % most;
}

uint32_t PhotonMapper::end_of_map(uint32_t sample) const {
  if (is_idle()) return fresh_plan_ ? samples_of_kept_plan : UINT32_MAX;
  const uint32_t first = first_of_map(sample);
  return first + std::clamp(first, 1u, max_samples_of_map());
}

uint64_t PhotonMapper::trace(uint32_t sample, uint64_t max_photons, const Scene* moment) {
  if (is_idle()) return 0;
  if (const uint32_t first = first_of_map(sample); first != map_sample_) {
    forget_map();
    if (is_blurred_ || !is_aimed_) is_aimed_ = aim(moment ? *moment : scene_);
    if (!is_aimed_) return 0;
    begin_map(first);
  }
  const uint32_t left = buffers_.map.side * buffers_.map.side - photons_done_;
  const auto count = uint32_t(std::min<uint64_t>(std::max<uint64_t>(max_photons, 1), left));
  if (count > 0) launch(photons_done_, count);
  photons_done_ += count;
  return count;
}

void PhotonMapper::begin_map(uint32_t first_sample) {
  const uint32_t samples = end_of_map(first_sample) - first_sample;
  const double shrunk = std::pow(first_sample + (samples + 1) / 2.0, cell_shrinking);
  describe_map(first_sample, plan_->photons_per_sample() * samples,
               plan_->cell_pixels() * scene_.render.caustic_blur * shrunk);
  RkPhotonMap& map = buffers_.map;
  const uint32_t photons = map.side * map.side, cells = std::bit_ceil(table_cells_per_photon * photons);
  map.samples = samples;
  map.cell_mask = cells - 1;
  // Paths that share a map have less noise from it, unless they are of the same pixel.
  map.per_sample = float(photons / std::sqrt(samples));
  map.flux_unit = float(plan_->typical_flux() / photons);
  reserve(device_, buffers_.list, photons * sizeof(RkPhoton));
  reserve(device_, buffers_.cells, cells * sizeof(RkReservoir));
  compute::Kernel& clear = program_.kernel("clear_cells");
  clear.set("cells", *buffers_.cells);
  clear.set("count", cells);
  device_.launch(clear, {.threads = {std::max(cells, 65536u), 1, 1}, .block = ivec3(256, 1, 1)});
  map_sample_ = first_sample;
  photons_done_ = 0;
}

bool PhotonMapper::aim(const Scene& moment) {
  const PhotonAim aim = plan_->aim_for(uploaded_);
  if (aim.empty()) return false;
  const size_t table_size = uploaded_.world().light_table_size;
  const auto store = [&](BufferPointer& buffer, const auto& items) {
    reserve(device_, buffer, std::span(items).size_bytes());
    buffer->write(items);
  };
  const std::vector<vec4> spheres = plan_->targets().spheres(moment, uploaded_);
  store(buffers_.targets, spheres);
  store(buffers_.sources, aim.packed_sources(table_size));
  store(table_, aim.table(table_size));
  if (uploaded_.defines().at("RK_HAS_SOLIDS") == "1")
    device_.launch(bound_kernel("find_light_solids"), padded_shape(max_probed_lights));
  const dvec3 centre =
      moment.bounds.empty() ? dvec3(spheres[0]) : moment.bounds.centre() - uploaded_.origin();
  // With room for what an animation moves out of the scene's box.
  scene_radius_ =
      2 * std::max<double>(spheres[0].w, distance(centre, dvec3(spheres[0])) + uploaded_.world().radius);
  return true;
}

void PhotonMapper::describe_map(uint32_t salt, double photons, double cell_pixels) {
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
  buffers_.map = {.fine = grid(plan_->view().footprint(0)),
                  .coarse = grid(plan_->view().footprint(1)),
                  .axis_weights = 1.0f + vec3(unit(4), unit(5), unit(6)),
                  .near_size = near_size,
                  .side = std::max(uint32_t(std::sqrt(photons)) / 8, 1u) * 8,
                  .index_mask = bits[7] % RK_RESERVOIR_ITEMS,
                  .scene_radius = float(scene_radius_),
                  .seed = bits[8],
                  .samples = 1};
}

compute::Kernel& PhotonMapper::bound_kernel(const std::string& name) {
  compute::Kernel& kernel = program_.kernel(name);
  uploaded_.bind(kernel);
  kernel.set("light_solids", *light_solids_);
  kernel.set("lights", uint32_t(std::min(uploaded_.light_count(), max_probed_lights)));
  return kernel;
}

void PhotonMapper::launch(uint32_t first, uint32_t count) {
  compute::Kernel& kernel = bound_kernel("trace_photons");
  buffers_.bind(kernel);
  kernel.set("photon_table", *table_);
  kernel.set("first", first);
  kernel.set("count", count);
  device_.launch(kernel, padded_shape(count));
}

}  // namespace raykiln
