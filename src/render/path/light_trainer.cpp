#include "render/path/light_trainer.h"

#include <algorithm>

#include "render/caustics/view_survey.h"
#include "render/path/cell_tree.h"

namespace raykiln {
namespace {

/// Iterations begin at samples 4, 16, 64 and so on, and each has an eighth as many paths as came before it.
constexpr uint32_t iteration_growth = 4, samples_per_path = 8;
constexpr uint64_t min_iteration_paths = 1 << 15, max_iteration_paths = 1 << 22;
/// For so many paths, one more only shows where the cells should be. Smaller cells would learn too little.
constexpr uint32_t paths_per_pilot = 400, min_pilots = 256;
constexpr uint32_t survey_paths = 4096;
constexpr size_t max_pilot_points_per_cell = 24;
/// The cells are fitted after each of these shares of an iteration, and then guide the rest of it.
constexpr std::array round_ends{0.125, 0.375, 1.0};
/// The samples of so many paths fit the reservoirs' indices.
constexpr uint32_t chunk_paths = RK_RESERVOIR_ITEMS / RK_TRAINING_POINTS;

/// An object that is seen from outside has easy light. In a small image of one, the first iteration would
/// take a GPU as long as the samples that it serves.
uint32_t first_trained_sample(const Scene& scene) {
  constexpr int min_early_pixels = 1 << 19;
  const dvec3 eye = scene.camera.position;
  const bool is_inside = all(greaterThan(eye, scene.bounds.low)) && all(lessThan(eye, scene.bounds.high));
  const bool is_small = scene.render.size.x * scene.render.size.y < min_early_pixels;
  return is_small && !is_inside ? iteration_growth * iteration_growth : iteration_growth;
}

BufferPointer zeros(compute::Device& device, size_t bytes) {
  BufferPointer buffer = device.create_buffer(bytes);
  buffer->clear();
  return buffer;
}

}  // namespace

LightTrainer::LightTrainer(compute::Device& device, const DeviceScene& scene)
    : device_(device),
      scene_(scene),
      program_(scene.programs(), "entry/train.cl"),
      fitting_(scene.programs(), "entry/fit_guides.cl"),
      iterations_(1) {
  iterations_[0].cells = {0, device.create_buffer(0), device.create_buffer(0), device.create_buffer(0)};
}

void LightTrainer::restart(const Scene& scene) {
  iterations_.resize(1);
  finished_ = 1;
  progress_ = {};
  table_size_ = scene_.world().light_table_size;
  if (scene_.light_sources().empty() || scene.render.bounces == 0) return;
  const uint64_t pixels = uint64_t(scene.render.size.x) * scene.render.size.y;
  for (uint32_t first = first_trained_sample(scene);
       iterations_.back().paths < max_iteration_paths * 3 / 4 && first < 1 << 24; first *= iteration_growth)
    if (const auto paths = uint32_t(std::min(pixels * first / samples_per_path, max_iteration_paths));
        paths >= min_iteration_paths)
      iterations_.push_back({first, std::max(paths / paths_per_pilot, min_pilots), paths});
}

size_t LightTrainer::iteration_of(uint32_t sample) const {
  size_t index = iterations_.size() - 1;
  while (iterations_[index].first_sample > sample) --index;
  return index;
}

const LightCells& LightTrainer::cells_for(uint32_t sample) const {
  // A light that goes on or off within the shutter's time changes the light table.
  return iterations_[scene_.world().light_table_size == table_size_ ? iteration_of(sample) : 0].cells;
}

uint32_t LightTrainer::end_of_iteration(uint32_t sample) const {
  const size_t next = iteration_of(sample) + 1;
  return next < iterations_.size() ? iterations_[next].first_sample : UINT32_MAX;
}

std::optional<uint32_t> LightTrainer::due_for(uint32_t sample) const {
  return iteration_of(sample) >= finished_ ? std::optional(iterations_[finished_].first_sample)
                                           : std::nullopt;
}

std::vector<RkTrainingPoint> LightTrainer::survey(const PhotonBuffers& photons) {
  make_room_for_points(survey_paths);
  trace_paths(0, 0, survey_paths, iterations_[0].cells, photons, nullptr);
  return progress_.points->read<RkTrainingPoint>();
}

uint32_t LightTrainer::end_of_round(size_t round) const {
  const Iteration& iteration = iterations_[finished_];
  return iteration.pilots + uint32_t(round_ends[round] * iteration.paths);
}

uint64_t LightTrainer::train(uint64_t max_paths, const PhotonBuffers& photons) {
  const Iteration& iteration = iterations_[finished_];
  if (progress_.paths == 0) make_room_for_points(iteration.pilots);
  const bool is_pilot = progress_.paths < iteration.pilots;
  const uint32_t end = is_pilot
                           ? iteration.pilots
                           : std::min(end_of_round(progress_.rounds), progress_.chunk_begin + chunk_paths);
  const auto count = uint32_t(std::clamp<uint64_t>(max_paths, 1, end - progress_.paths));
  // Each iteration has path numbers of its own.
  trace_paths(progress_.paths + uint32_t(finished_ * 2 * max_iteration_paths),
              progress_.paths - progress_.chunk_begin, count,
              iterations_[progress_.rounds > 0 ? finished_ : finished_ - 1].cells, photons,
              is_pilot ? nullptr : iteration.cells.nodes.get());
  progress_.paths += count;
  if (progress_.paths < end) return count;

  progress_.chunk_begin = end;
  if (is_pilot)
    divide_into_cells();
  else
    keep_samples();
  if (end < end_of_round(progress_.rounds)) return count;
  fit_cells();
  if (++progress_.rounds == round_ends.size()) {
    ++finished_;
    progress_ = {};
  }
  return count;
}

void LightTrainer::make_room_for_points(uint32_t paths) {
  progress_.points = zeros(device_, size_t(paths) * RK_TRAINING_POINTS * sizeof(RkTrainingPoint));
}

void LightTrainer::trace_paths(uint32_t first, uint32_t place, uint32_t count, const LightCells& sampled,
                               const PhotonBuffers& photons, const compute::Buffer* nodes) {
  compute::Kernel& kernel = program_.kernel("trace_training_paths");
  scene_.bind(kernel);
  sampled.bind(kernel);
  photons.bind(kernel);
  const compute::Buffer& none = *iterations_[0].cells.nodes;
  kernel.set("nodes", nodes ? *nodes : none);
  kernel.set("points", *progress_.points);
  kernel.set("tallies", nodes ? *progress_.tallies : none);
  kernel.set("reservoirs", nodes ? *progress_.reservoirs : none);
  kernel.set("variances", nodes ? *progress_.variances : none);
  kernel.set("samples", nodes ? *progress_.samples : none);
  kernel.set("is_pilot", int(!nodes));
  kernel.set("unit", progress_.unit);
  kernel.set("first_path", first);
  kernel.set("first_place", place);
  kernel.set("paths", count);
  device_.launch(kernel, padded_shape(count));
}

void LightTrainer::divide_into_cells() {
  Iteration& iteration = iterations_[finished_];
  auto points = progress_.points->read<RkTrainingPoint>();
  if (const double brightness = mean_brightness(points); brightness > 1e-20)
    progress_.unit = float(brightness);
  std::erase_if(points, [](const RkTrainingPoint& point) { return point.normal == vec3(0); });
  const CellTree tree = build_cell_tree(points, max_pilot_points_per_cell);
  const size_t cells = tree.cells;
  iteration.cells = {tree.cells, device_.upload(tree.nodes),
                     device_.create_buffer(cells * table_size_ * sizeof(float)),
                     device_.create_buffer(cells * sizeof(RkPathGuide))};
  progress_.tallies = zeros(device_, cells * RK_TALLY_SIZE(scene_.world()) * sizeof(uint32_t));
  progress_.reservoirs = zeros(device_, cells * RK_RESERVOIRS_PER_CELL * sizeof(RkReservoir));
  progress_.variances = zeros(device_, RK_VARIANCE_SUMS * sizeof(RkReservoir));
  progress_.kept = zeros(device_, cells * RK_GUIDE_SLOTS * sizeof(RkGuideSample));
  progress_.samples = device_.create_buffer(size_t(std::min(iteration.paths, chunk_paths)) *
                                            RK_TRAINING_POINTS * sizeof(RkGuideSample));
}

void LightTrainer::keep_samples() {
  const uint32_t slots = iterations_[finished_].cells.count * RK_GUIDE_SLOTS;
  compute::Kernel& kernel = fitting_.kernel("keep_samples");
  kernel.set("slots", slots);
  kernel.set("salt", progress_.paths);
  kernel.set("reservoirs", *progress_.reservoirs);
  kernel.set("samples", *progress_.samples);
  kernel.set("kept", *progress_.kept);
  device_.launch(kernel, padded_shape(slots));
}

void LightTrainer::fit_cells() {
  const LightCells& cells = iterations_[finished_].cells;
  const compute::LaunchShape warp_per_cell = padded_shape(cells.count * (device_.info().has_warps ? 32 : 1));
  compute::Kernel& guides = fitting_.kernel("fit_guides");
  guides.set("cells", cells.count);
  guides.set("unit", progress_.unit);
  guides.set("reservoirs", *progress_.reservoirs);
  guides.set("variances", *progress_.variances);
  guides.set("kept", *progress_.kept);
  guides.set("guides", *cells.guides);
  device_.launch(guides, warp_per_cell);
  // The next fit goes by the variance that these guides leave.
  progress_.variances->clear();

  compute::Kernel& tables = program_.kernel("write_tables");
  scene_.bind(tables);
  tables.set("cells", cells.count);
  tables.set("tallies", *progress_.tallies);
  tables.set("sky_bins", scene_.sky_bins());
  tables.set("tables", *cells.tables);
  device_.launch(tables, warp_per_cell);
}

}  // namespace raykiln
