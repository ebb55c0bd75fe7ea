#include "render/path/light_trainer.h"

#include <algorithm>
#include <utility>

#include "render/path/cell_tree.h"

namespace raykiln {
namespace {

/// Iterations begin at samples 8, 64, 512 and so on, and each has an eighth as many paths as came before it.
constexpr uint32_t iteration_growth = 8;
constexpr uint64_t min_iteration_paths = 1 << 15, max_iteration_paths = 1 << 22;
/// One path in so many only shows where the cells should be.
constexpr uint32_t paths_per_pilot = 96;
constexpr size_t max_pilot_points_per_cell = 32;

compute::ProgramSource source_for(const Defines& defines) {
  return {.resource = "entry/train_lights.cl", .defines = defines, .fast_math = true};
}

}  // namespace

void LightTrainer::restart(const Scene& scene, const Defines& defines) {
  iterations_.resize(1);
  if (LightCells& none = iterations_[0].cells; !none.nodes)
    none = {0, device_.create_buffer(0), device_.create_buffer(0)};
  const bool is_blurred = scene.shutter > 0 && duration(scene) > 0;
  if (!scene_.offers_light_choice() || scene.render.bounces == 0 || is_blurred) return;

  uint64_t paths = uint64_t(scene.render.size.x) * scene.render.size.y;
  for (uint32_t first = iteration_growth;
       iterations_.back().paths < max_iteration_paths / 2 && first < 1 << 24;
       first *= iteration_growth, paths *= iteration_growth)
    if (paths >= min_iteration_paths)
      iterations_.push_back({first, uint32_t(std::min(paths, max_iteration_paths))});

  if (std::exchange(defines_, defines) == defines) return;
  program_ = {};
  trace_paths_.reset();
}

size_t LightTrainer::iteration_of(uint32_t sample) const {
  size_t index = iterations_.size() - 1;
  while (iterations_[index].first_sample > sample) --index;
  return index;
}

const LightCells& LightTrainer::cells_for(uint32_t sample) const {
  return iterations_[iteration_of(sample)].cells;
}

uint32_t LightTrainer::end_of_iteration(uint32_t sample) const {
  const size_t next = iteration_of(sample) + 1;
  return next < iterations_.size() ? iterations_[next].first_sample : UINT32_MAX;
}

bool LightTrainer::has_kernels() {
  if (trace_paths_) return true;
  if (!program_.valid()) {
    // The compiler's time is left out of a render's, so none of the render's may pass meanwhile.
    device_.finish();
    program_ = std::async(std::launch::async, [programs = scene_.programs(), source = source_for(defines_)] {
      return programs->get(source);
    });
  }
  if (program_.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) return false;
  take_kernels(*program_.get());
  return true;
}

void LightTrainer::compile_ahead(const Defines& defines) {
  if (!scene_.offers_light_choice()) return;
  defines_ = defines;
  take_kernels(*scene_.programs()->get(source_for(defines)));
}

void LightTrainer::take_kernels(const compute::Program& program) {
  write_tables_ = program.kernel("write_tables");
  trace_paths_ = program.kernel("trace_training_paths");
}

uint64_t LightTrainer::train(uint32_t sample, uint64_t max_paths) {
  Iteration& iteration = iterations_[iteration_of(sample)];
  if (iteration.paths_done == iteration.paths) return 0;
  if (!has_kernels()) return 1;
  const uint32_t pilots = iteration.paths / paths_per_pilot;
  if (iteration.paths_done == 0)
    iteration.scratch = device_.create_buffer(size_t(pilots) * RK_TRAINING_POINTS * sizeof(RkTrainingPoint));
  const bool tallies = iteration.paths_done >= pilots;
  const auto paths = uint32_t(
      std::clamp<uint64_t>(max_paths, 1, (tallies ? iteration.paths : pilots) - iteration.paths_done));
  trace_paths(iteration, paths, tallies);
  iteration.paths_done += paths;
  if (iteration.paths_done == pilots) divide_into_cells(iteration);
  if (iteration.paths_done == iteration.paths) write_tables(iteration);
  return paths;
}

void LightTrainer::trace_paths(const Iteration& iteration, uint32_t paths, bool tallies) {
  scene_.bind(*trace_paths_);
  trace_paths_->set("first_path", iteration.paths_done);
  trace_paths_->set("paths", paths);
  trace_paths_->set("has_cells", int(tallies));
  trace_paths_->set("nodes", *(tallies ? iteration : iterations_[0]).cells.nodes);
  trace_paths_->set("found", *iteration.scratch);
  device_.launch(*trace_paths_, padded_shape(paths));
}

void LightTrainer::divide_into_cells(Iteration& iteration) {
  auto points = iteration.scratch->read<RkTrainingPoint>();
  std::erase_if(points, [](const RkTrainingPoint& point) { return !point.is_visited; });
  const CellTree tree = build_cell_tree(points, max_pilot_points_per_cell);
  const RkWorld& world = scene_.world();
  iteration.cells = {tree.cells, device_.upload(tree.nodes),
                     device_.create_buffer(size_t(tree.cells) * world.light_table_size * sizeof(float))};
  iteration.scratch = device_.create_buffer(size_t(tree.cells) * RK_TALLY_SIZE(world) * sizeof(uint32_t));
  iteration.scratch->clear();
}

void LightTrainer::write_tables(Iteration& iteration) {
  scene_.bind(*write_tables_);
  write_tables_->set("cells", iteration.cells.count);
  write_tables_->set("tallies", *iteration.scratch);
  write_tables_->set("sky_bins", scene_.sky_bins());
  write_tables_->set("tables", *iteration.cells.tables);
  device_.launch(*write_tables_, padded_shape(iteration.cells.count));
  iteration.scratch.reset();
}

}  // namespace raykiln
