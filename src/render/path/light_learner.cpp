#include "render/path/light_learner.h"

#include <algorithm>
#include <utility>

#include "render/path/cell_tree.h"

namespace raykiln {
namespace {

/// Lessons begin at samples 8, 64, 512 and so on, and each has an eighth as many paths as came before it.
constexpr uint32_t lesson_growth = 8;
constexpr uint64_t fewest_lesson_paths = 1 << 15, most_lesson_paths = 1 << 22;
/// One path in so many only shows where the cells should be.
constexpr uint32_t paths_a_scout = 96;
constexpr size_t most_scout_points_a_cell = 32;

compute::ProgramSource source_for(const Defines& defines) {
  return {.resource = "entry/learn_lights.cl", .defines = defines, .fast_math = true};
}

}  // namespace

void LightLearner::restart(const Scene& scene, const Defines& defines) {
  lessons_.resize(1);
  if (LightCells& none = lessons_[0].cells; !none.nodes)
    none = {0, device_.create_buffer(0), device_.create_buffer(0)};
  const bool is_blurred = scene.shutter > 0 && duration(scene) > 0;
  if (!scene_.offers_light_choice() || scene.render.bounces == 0 || is_blurred) return;

  uint64_t paths = uint64_t(scene.render.size.x) * scene.render.size.y;
  for (uint32_t first = lesson_growth; lessons_.back().paths < most_lesson_paths / 2 && first < 1 << 24;
       first *= lesson_growth, paths *= lesson_growth)
    if (paths >= fewest_lesson_paths)
      lessons_.push_back({first, uint32_t(std::min(paths, most_lesson_paths))});

  if (std::exchange(defines_, defines) == defines) return;
  program_ = {};
  survey_.reset();
}

size_t LightLearner::lesson_of(uint32_t sample) const {
  size_t index = lessons_.size() - 1;
  while (lessons_[index].first_sample > sample) --index;
  return index;
}

const LightCells& LightLearner::cells_for(uint32_t sample) const { return lessons_[lesson_of(sample)].cells; }

uint32_t LightLearner::end_of_lesson(uint32_t sample) const {
  const size_t next = lesson_of(sample) + 1;
  return next < lessons_.size() ? lessons_[next].first_sample : UINT32_MAX;
}

bool LightLearner::has_kernels() {
  if (survey_) return true;
  if (!program_.valid()) {
    // The compiler's time is left out of a render's, so none of the render's may pass meanwhile.
    device_.finish();
    program_ = std::async(std::launch::async, [&device = device_, source = source_for(defines_)] {
      return device.build(source);
    });
  }
  if (program_.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) return false;
  take_kernels(*program_.get());
  return true;
}

void LightLearner::compile_ahead(const Defines& defines) {
  if (!scene_.offers_light_choice()) return;
  defines_ = defines;
  take_kernels(*device_.build(source_for(defines)));
}

void LightLearner::take_kernels(const compute::Program& program) {
  write_tables_ = program.kernel("write_tables");
  survey_ = program.kernel("survey");
}

uint64_t LightLearner::study(uint32_t sample, uint64_t most_paths) {
  Lesson& lesson = lessons_[lesson_of(sample)];
  if (lesson.paths_done == lesson.paths) return 0;
  if (!has_kernels()) return 1;
  const uint32_t scouts = lesson.paths / paths_a_scout;
  if (lesson.paths_done == 0)
    lesson.scratch = device_.create_buffer(size_t(scouts) * RK_SURVEY_POINTS * sizeof(SurveyPoint));
  const bool tallies = lesson.paths_done >= scouts;
  const auto paths =
      uint32_t(std::clamp<uint64_t>(most_paths, 1, (tallies ? lesson.paths : scouts) - lesson.paths_done));
  survey(lesson, paths, tallies);
  lesson.paths_done += paths;
  if (lesson.paths_done == scouts) divide_into_cells(lesson);
  if (lesson.paths_done == lesson.paths) write_tables(lesson);
  return paths;
}

void LightLearner::survey(const Lesson& lesson, uint32_t paths, bool tallies) {
  scene_.bind(*survey_);
  survey_->set("first_path", lesson.paths_done);
  survey_->set("paths", paths);
  survey_->set("has_cells", int(tallies));
  survey_->set("nodes", *(tallies ? lesson : lessons_[0]).cells.nodes);
  survey_->set("found", *lesson.scratch);
  device_.launch(*survey_, padded_shape(paths));
}

void LightLearner::divide_into_cells(Lesson& lesson) {
  auto points = lesson.scratch->read<SurveyPoint>();
  std::erase_if(points, [](const SurveyPoint& point) { return point.position.w == 0; });
  const CellTree tree = build_cell_tree(points, most_scout_points_a_cell);
  const RkWorld& world = scene_.world();
  lesson.cells = {tree.cells, device_.upload(tree.nodes),
                  device_.create_buffer(size_t(tree.cells) * world.light_table_size * sizeof(float))};
  lesson.scratch = device_.create_buffer(size_t(tree.cells) * RK_TALLY_SIZE(world) * sizeof(uint32_t));
  lesson.scratch->clear();
}

void LightLearner::write_tables(Lesson& lesson) {
  scene_.bind(*write_tables_);
  write_tables_->set("cells", lesson.cells.count);
  write_tables_->set("tallies", *lesson.scratch);
  write_tables_->set("sky_bins", scene_.sky_bins());
  write_tables_->set("tables", *lesson.cells.tables);
  device_.launch(*write_tables_, padded_shape(lesson.cells.count));
  lesson.scratch.reset();
}

}  // namespace raykiln
