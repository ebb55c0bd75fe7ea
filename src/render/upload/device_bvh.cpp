#include "render/upload/device_bvh.h"

#include <algorithm>

#include "bvh/reinsertion.h"
#include "core/parallel.h"

namespace raykiln {
namespace {

/// With fewer, the launches take longer than the host's whole build. With more, the root's one launch might
/// make a display driver reset the card.
constexpr size_t min_device_triangles = 1 << 14, max_device_triangles = 1 << 26;
/// At the peak, for each triangle and each spare reference.
constexpr size_t build_bytes_per_reference = 240;
/// Reinsertion looks for the largest nodes in the levels that hold up to so many.
constexpr uint32_t max_nodes_read = 1 << 18;
constexpr int small_team = 32, item_block = 128;

std::vector<uint32_t> hittable_triangles(const BuildMesh& mesh) {
  auto indices = large_vector<uint32_t>(mesh.triangles.size());
  parallel_for(indices.size(), 16384, [&](size_t i) {
    const bool is_kept = mesh.deforms ? !mesh.box(i).empty() : bvh::can_be_hit(mesh.corners(i));
    indices[i] = is_kept ? uint32_t(i) : RK_NONE;
  });
  std::erase(indices, RK_NONE);
  return indices;
}

/// The first touch of this memory takes as long as the splits do, so it is done beside them. What is only
/// reserved costs nothing.
std::vector<bvh::Record> likely_records(size_t triangles) {
  std::vector<bvh::Record> records;
  records.reserve(2 * triangles);
  const size_t likely = triangles + triangles * 2 / 5;
  touch_pages(records.data(), likely * sizeof(bvh::Record));
  records.resize(likely);
  return records;
}

template <class Item>
Item read_item(const compute::Buffer& buffer, size_t index = 0) {
  Item item{};
  buffer.read_bytes(std::as_writable_bytes(std::span(&item, 1)), index * sizeof(Item));
  return item;
}

class DeviceBvhBuilder {
 public:
  DeviceBvhBuilder(ProgramCache& programs, const BuildMesh& mesh)
      : programs_(programs),
        device_(programs.device()),
        mesh_(mesh),
        large_team_(device_.info().has_warps ? 1024 : 256) {}

  std::optional<bvh::Bvh> build() {
    auto loading = std::async(std::launch::async, [this] { load_kernels(); });
    const std::vector<uint32_t> primitives = hittable_triangles(mesh_);
    if (primitives.size() < 2) return std::nullopt;
    auto records = std::async(std::launch::async, likely_records, primitives.size());
    buffers_.triangles = device_.upload(mesh_.triangles);
    buffers_.vertices = device_.upload(mesh_.vertices);
    loading.get();
    split_all(primitives);
    if (!mesh_.deforms) add_better_top();
    return collapse(records);
  }

  BuiltBuffers take_buffers() { return std::move(buffers_); }

 private:
  /// The nodes that one level splits, and their references.
  struct Level {
    BufferPointer references, large_tasks, small_tasks;
  };

  void load_kernels() {
    const auto splitting = [this](int team) {
      return programs_.get({.resource = "bvh/split.cl",
                            .defines = {{"RK_TEAM", std::to_string(team)}},
                            .max_registers = [](const auto&) { return 64; }});
    };
    auto large = std::async(std::launch::async, splitting, large_team_),
         small = std::async(std::launch::async, splitting, small_team);
    const auto collapsing = programs_.get({.resource = "bvh/collapse.cl"});
    plan_ = collapsing->kernel("plan_nodes");
    write_ = collapsing->kernel("write_nodes");
    split_large_ = large.get()->kernel("split_nodes");
    const auto program = small.get();
    split_small_ = program->kernel("split_nodes");
    make_references_ = program->kernel("make_references");
  }

  void bind_mesh(compute::Kernel& kernel) const {
    kernel.set("triangles", *buffers_.triangles);
    kernel.set("vertices", *buffers_.vertices);
  }

  void launch(compute::Kernel& kernel, size_t threads, int block) {
    if (threads > 0) device_.launch(kernel, {.threads = {threads, 1, 1}, .block = ivec3(block, 1, 1)});
  }

  Level make_level(size_t room) const {
    return {device_.create_buffer(room * sizeof(RkBinaryNode)),
            device_.create_buffer((room / RK_SMALL_NODE + 1) * sizeof(RkSplitTask)),
            device_.create_buffer(room / 2 * sizeof(RkSplitTask))};
  }

  void make_references(const std::vector<uint32_t>& primitives, const compute::Buffer& references) {
    const BufferPointer listed = device_.upload(primitives);
    bind_mesh(*make_references_);
    make_references_->set("primitives", *listed);
    make_references_->set("count", uint32_t(primitives.size()));
    make_references_->set("references", references);
    launch(*make_references_, primitives.size(), item_block);
  }

  void split_all(const std::vector<uint32_t>& primitives) {
    // With no room to spare, there are no spatial splits.
    const auto count = uint32_t(primitives.size()),
               room = uint32_t(count + (mesh_.deforms ? 0 : bvh::spare_references(count)));
    Level level = make_level(room), next = make_level(room);
    nodes_ = device_.create_buffer((2 * size_t(room) + bvh::max_top_nodes) * sizeof(RkBinaryNode));
    make_references(primitives, *level.references);
    RkBuildCounts counts{count > RK_SMALL_NODE, count <= RK_SMALL_NODE, 1};
    (counts.large_tasks ? level.large_tasks : level.small_tasks)
        ->write(std::array{RkSplitTask{0, 0, room, 0, count, 1}});
    const BufferPointer counters = device_.create_buffer(sizeof(counts));
    const float min_overlap = bvh::min_overlap(count, [&](size_t i) { return mesh_.box(primitives[i]); });

    for (int depth = 0; counts.large_tasks + counts.small_tasks > 0; ++depth) {
      counters->write(std::array{RkBuildCounts{0, 0, counts.nodes}});
      const auto split = [&](compute::Kernel& kernel, const compute::Buffer& tasks, size_t nodes, int team) {
        bind_mesh(kernel);
        kernel.set("tasks", tasks);
        kernel.set("source", *level.references);
        kernel.set("depth", depth);
        kernel.set("min_overlap", min_overlap);
        kernel.set("target", *next.references);
        kernel.set("nodes", *nodes_);
        kernel.set("large_tasks", *next.large_tasks);
        kernel.set("small_tasks", *next.small_tasks);
        kernel.set("counts", *counters);
        launch(kernel, nodes * team, team);
      };
      split(*split_large_, *level.large_tasks, counts.large_tasks, large_team_);
      split(*split_small_, *level.small_tasks, counts.small_tasks, small_team);
      counts = read_item<RkBuildCounts>(*counters);
      levels_.emplace_back(levels_.back().y, counts.nodes);
      std::swap(level, next);
    }
    node_count_ = counts.nodes;
  }

  void add_better_top() {
    const uint32_t size = node_count_;
    const auto is_read = [](uvec2 level) { return level.y <= max_nodes_read; };
    std::vector<bvh::BinaryNode> known(std::find_if(levels_.rbegin(), levels_.rend(), is_read)->y);
    nodes_->read_bytes(std::as_writable_bytes(std::span(known)), 0);
    const bvh::TreeTop top = bvh::reinsert_top(known, size);
    nodes_->write(top.nodes, size);
    for (size_t i = top.level_starts.size() - 1; i > 0; --i)
      levels_.emplace(levels_.begin(), top.level_starts[i - 1], top.level_starts[i]);
    node_count_ = top.level_starts.back();
  }

  void run_on_level(compute::Kernel& kernel, uvec2 level, const compute::Buffer& plans) {
    kernel.set("nodes", *nodes_);
    kernel.set("plans", plans);
    kernel.set("first", level.x);
    kernel.set("end", level.y);
    launch(kernel, level.y - level.x, item_block);
  }

  std::optional<bvh::Bvh> collapse(std::future<std::vector<bvh::Record>>& host_records) {
    const uint32_t root_index = levels_[0].x;
    const BufferPointer plans = device_.create_buffer(node_count_ * sizeof(RkCollapsePlan));
    plan_->set("root", root_index);
    for (size_t level = levels_.size(); level-- > 0;) run_on_level(*plan_, levels_[level], *plans);
    const auto root = read_item<RkCollapsePlan>(*plans, root_index);
    if (root.stack_depth > bvh::mesh_stack) return std::nullopt;

    buffers_.records = device_.create_buffer((root.descendants + size_t(1)) * sizeof(bvh::Record));
    const BufferPointer marks = device_.upload(mesh_.slot_marks);
    bind_mesh(*write_);
    write_->set("slot_marks", *marks);
    write_->set("records", *buffers_.records);
    for (const uvec2 level : levels_) run_on_level(*write_, level, *plans);
    const auto bounds = read_item<RkBinaryNode>(*nodes_);
    bvh::Bvh built{.records = host_records.get(),
                   .bounds = {bounds.low, bounds.high},
                   .stack_depth = int(root.stack_depth)};
    built.records.resize(root.descendants + size_t(1));
    buffers_.records->read_bytes(std::as_writable_bytes(std::span(built.records)), 0);
    return built;
  }

  ProgramCache& programs_;
  compute::Device& device_;
  const BuildMesh& mesh_;
  int large_team_;
  std::unique_ptr<compute::Kernel> make_references_, split_large_, split_small_, plan_, write_;
  BufferPointer nodes_;
  BuiltBuffers buffers_;
  /// The first node of each level, and its end. The first level is the root, and no child is in an earlier
  /// one.
  std::vector<uvec2> levels_{{0, 1}};
  uint32_t node_count_ = 0;
};

}  // namespace

bool builds_on_device(const compute::Device& device, size_t triangles) {
  const size_t room = triangles + bvh::spare_references(triangles);
  // Other makers' GPUs have not been tried.
  return device.info().has_warps && triangles >= min_device_triangles && triangles <= max_device_triangles &&
         room * build_bytes_per_reference <= device.free_bytes() / 2 &&
         2 * room * sizeof(bvh::Record) <= device.info().max_buffer_bytes;
}

std::optional<bvh::Bvh> build_bvh_on_device(ProgramCache& programs, const BuildMesh& mesh,
                                            BuiltBuffers* kept) {
  DeviceBvhBuilder builder(programs, mesh);
  auto built = builder.build();
  if (built && kept) *kept = builder.take_buffers();
  return built;
}

}  // namespace raykiln
