#include "render/deform/deformer.h"

#include <algorithm>

namespace raykiln {
namespace {

/// A BVH is built again once it is this many times as loose as it was when new.
constexpr double most_loosening = 1.4;
/// The heights with up to this many nodes share one launch.
constexpr uint32_t nodes_for_one_block = 2 * DeformKernels::block;

/// RkExtent of kernels/deform/refit.cl.
struct Extent {
  vec3 low;
  float node_area;
  vec3 high;
  float triangle_area;
};

class OwnBuffer final : public compute::Lender<compute::Buffer> {
 public:
  explicit OwnBuffer(BufferPointer buffer) : buffer_(std::move(buffer)) {}

 private:
  compute::Buffer& begin_loan() override { return *buffer_; }
  void end_loan() noexcept override {}

  BufferPointer buffer_;
};

/// Uploads the run of points that either list moves.
void write_offsets(std::span<const vec3> rest, std::span<const VertexOffset> before,
                   std::span<const VertexOffset> now, compute::Buffer& points) {
  uint32_t first = UINT32_MAX, end = 0;
  for (const auto& list : {before, now})
    for (const VertexOffset& item : list) {
      first = std::min(first, item.point);
      end = std::max(end, item.point + 1);
    }
  std::vector<vec3> run(rest.begin() + first, rest.begin() + end);
  for (const auto& [point, offset] : now) run[point - first] += offset;
  points.write(run, first);
}

}  // namespace

Deformer::Deformer(DeformKernels& kernels, std::shared_ptr<const PackedGeometry> geometry,
                   const SceneBuffers& buffers)
    : kernels_(kernels), geometry_(std::move(geometry)), buffers_(buffers), roots_(geometry_->shared_roots) {
  compute::Device& device = kernels.device();
  size_t most_records = 0;
  bodies_.reserve(geometry_->deforming.size());
  for (const PackedGeometry::DeformingPart& packed : geometry_->deforming) {
    Body& body = bodies_.emplace_back(Body{packed, geometry_->plan.shared[packed.part]});
    const Mesh& mesh = *body.part.mesh;
    if (mesh.rig) body.rig.emplace(kernels, *mesh.rig);
    if (mesh.surface)
      body.surface.emplace(kernels, *mesh.surface)
          .paint(*buffers.vertices, *buffers.vertex_extras, packed.first_vertex);
    take_plan(body, packed.refit);
    most_records = std::max(most_records, packed.record_room);
  }
  positions_ = std::make_shared<OwnBuffer>(device.create_buffer(position_bytes()));
  extents_ = device.create_buffer(most_records * sizeof(Extent));
  root_extents_ = device.create_buffer(bodies_.size() * sizeof(Extent));
}

void Deformer::follow(std::span<const Object> objects) {
  std::vector<Body*> moved;
  // All uploads come first, because under OpenCL each waits for the launches before it.
  for (Body& body : bodies_) {
    if (body.pose == objects[body.part.object].pose) continue;
    take_pose(body, objects[body.part.object].pose);
    moved.push_back(&body);
  }
  if (moved.empty()) return;
  const auto positions = borrow_positions();
  for (const Body* body : moved) {
    shape(*body, *positions);
    refit(*body, *positions);
  }
  const std::vector<Extent> extents = root_extents_->read<Extent>();
  for (Body* body : moved) {
    const Extent& extent = extents[body - bodies_.data()];
    roots_[body->packed.part].bounds = {extent.low, extent.high};
    const bool is_loose = extent.triangle_area > 0 &&
                          extent.node_area > most_loosening * body->built_looseness * extent.triangle_area;
    if (is_loose && !body->rebuilt.valid()) start_rebuilding(*body, *positions);
  }
}

void Deformer::take_pose(Body& body, const Pose& pose) {
  const Mesh& mesh = *body.part.mesh;
  const std::vector<VertexOffset> before = body.pose ? body.pose->offsets : std::vector<VertexOffset>();
  if (before != pose.offsets)
    write_offsets(body.rig ? mesh.rig->positions : mesh.surface->cage.points, before, pose.offsets,
                  body.rig ? body.rig->rest_points() : body.surface->points());
  if (body.rig) body.rig->upload(pose);
  body.pose = pose;
}

void Deformer::shape(const Body& body, const compute::Buffer& positions) const {
  const VertexTargets targets{positions, body.packed.first_position, *buffers_.vertices,
                              body.packed.first_vertex};
  if (!body.surface) return body.rig->pose_vertices(targets);
  if (body.rig) body.rig->pose_points(body.surface->points());
  body.surface->shape(targets);
}

void Deformer::take_plan(Body& body, const RefitPlan& plan) {
  body.nodes = kernels_.device().upload(plan.nodes);
  body.height_starts_buffer = kernels_.device().upload(plan.height_starts);
  body.height_starts = plan.height_starts;
  body.built_looseness = plan.looseness;
}

void Deformer::refit(const Body& body, const compute::Buffer& positions) {
  compute::Kernel& kernel = kernels_.get("refit.cl", "refit");
  kernel.set("records", *buffers_.records);
  kernel.set("first_record", roots_[body.packed.part].record);
  kernel.set("nodes", *body.nodes);
  kernel.set("height_starts", *body.height_starts_buffer);
  kernel.set("triangles", *buffers_.triangles);
  kernel.set("positions", positions);
  kernel.set("position_shift", body.packed.first_position - body.packed.first_vertex);
  kernel.set("extents", *extents_);
  kernel.set("roots", *root_extents_);
  kernel.set("root", uint32_t(&body - bodies_.data()));
  const int heights = int(body.height_starts.size()) - 1;
  for (int height = 0, end = 0; height < heights; height = end) {
    const uint32_t nodes = body.height_starts[height + 1] - body.height_starts[height];
    const bool is_last = nodes <= nodes_for_one_block;
    end = is_last ? heights : height + 1;
    kernel.set("first_height", height);
    kernel.set("end_height", end);
    kernels_.launch(kernel, is_last ? DeformKernels::block : nodes);
  }
}

void Deformer::start_rebuilding(Body& body, const compute::Buffer& positions) const {
  std::vector<vec4> snapshot(body.part.mesh->positions.size());
  positions.read_bytes(std::as_writable_bytes(std::span(snapshot)),
                       body.packed.first_position * sizeof(vec4));
  const uint32_t first_triangle = geometry_->first_shared_triangles[body.packed.part];
  body.rebuilt = std::async(std::launch::async, [part = body.part, first_triangle,
                                                 snapshot = std::move(snapshot)] {
    return build_refittable_bvh(part, first_triangle, std::vector<vec3>(snapshot.begin(), snapshot.end()));
  });
}

int Deformer::adopt_rebuilt_trees(bool waits) {
  int adopted = 0;
  for (Body& body : bodies_) {
    if (!body.rebuilt.valid()) continue;
    if (!waits && body.rebuilt.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    const RefittableBvh built = body.rebuilt.get();
    if (built.bvh.records.size() > body.packed.record_room) {
      body.built_looseness *= most_loosening;
      continue;
    }
    buffers_.records->write(built.bvh.records, roots_[body.packed.part].record);
    take_plan(body, built.plan);
    // The mesh may have moved on since the snapshot.
    refit(body, *borrow_positions());
    ++adopted;
  }
  return adopted;
}

void Deformer::move_positions(std::shared_ptr<compute::Lender<compute::Buffer>> buffer) {
  kernels_.device().finish();
  positions_ = std::move(buffer);
  const auto positions = borrow_positions();
  for (const Body& body : bodies_) shape(body, *positions);
}

}  // namespace raykiln
