#include "render/deform/deformer.h"

#include <algorithm>

namespace raykiln {
namespace {

/// A BVH is built again once it is this many times as loose as it was when new.
constexpr double max_sah_growth = 1.4;
/// The heights with up to this many nodes share one launch.
constexpr uint32_t nodes_for_one_block = 2 * DeformKernels::block;

/// RkExtent of kernels/deform/refit.cl.
struct Extent {
  vec3 low;
  float node_area;
  vec3 high;
  float triangle_area;
};

class OwnBuffer final : public compute::InteropResource<compute::Buffer> {
 public:
  explicit OwnBuffer(BufferPointer buffer) : buffer_(std::move(buffer)) {}

 private:
  compute::Buffer& map_resource() override { return *buffer_; }
  void unmap_resource() noexcept override {}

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

Deformer::Deformer(DeformKernels& kernels, ProgramCache& programs, const DeviceGeometry& geometry,
                   SceneBuffers& buffers)
    : kernels_(kernels), programs_(programs), geometry_(geometry), buffers_(buffers) {
  compute::Device& device = kernels.device();
  size_t max_records = 0;
  bodies_.reserve(geometry.deforming().size());
  for (const uint32_t part : geometry.deforming()) {
    DeformingMesh& body = bodies_.emplace_back(DeformingMesh{geometry.shared()[part], vertex_count_});
    const PackedGeometry& packed = *body.placed.packed;
    vertex_count_ += packed.vertices.size();
    const Mesh& mesh = *body.part().mesh;
    if (mesh.rig) body.rig.emplace(kernels, *mesh.rig);
    if (mesh.surface)
      body.surface.emplace(kernels, *mesh.surface)
          .paint(*buffers.vertices, *buffers.vertex_extras, body.placed.first.vertex);
    take_plan(body, packed.refit);
    max_records = std::max(max_records, packed.records.size());
  }
  positions_ = std::make_shared<OwnBuffer>(device.create_buffer(position_bytes()));
  extents_ = device.create_buffer(max_records * sizeof(Extent));
  root_extents_ = device.create_buffer(bodies_.size() * sizeof(Extent));
  size_t rigged = 0;
  for (const DeformingMesh& body : bodies_) rigged += body.rig ? body.placed.packed->vertices.size() : 0;
  buffers.rest_vertices = device.create_buffer(rigged * sizeof(RkRestVertex));
  for (const DeformingMesh& body : bodies_) {
    if (!body.rig) continue;
    rigged -= body.placed.packed->vertices.size();
    keep_rest_vertices(body, rigged);
  }
}

void Deformer::keep_rest_vertices(const DeformingMesh& body, uint32_t first_rest) {
  const auto first_vertex = uint32_t(body.placed.first.vertex);
  // An earlier Deformer may have left them posed.
  if (body.surface)
    body.surface->shape({*map_positions(), body.first_position, *buffers_.vertices, first_vertex});
  else
    buffers_.vertices->write(body.placed.packed->vertices, first_vertex);
  compute::Kernel& kernel = kernels_.get("rig.cl", "keep_rest_vertices");
  kernel.set("vertices", *buffers_.vertices);
  kernel.set("first_vertex", first_vertex);
  kernel.set("rest", *buffers_.rest_vertices);
  kernel.set("first_rest", first_rest);
  kernels_.launch(kernel, body.placed.packed->vertices.size());
}

void Deformer::follow(std::span<const Object> objects) {
  std::vector<DeformingMesh*> moved;
  // All uploads come first, because under OpenCL each waits for the launches before it.
  for (DeformingMesh& body : bodies_) {
    const uint32_t part = geometry_.deforming()[&body - bodies_.data()];
    const Pose& pose = objects[geometry_.plan().shared_objects[part]].pose;
    if (body.pose == pose) continue;
    take_pose(body, pose);
    moved.push_back(&body);
  }
  if (moved.empty()) return;
  const auto positions = map_positions();
  for (const DeformingMesh* body : moved) {
    shape(*body, *positions);
    refit(*body, *positions);
  }
  const std::vector<Extent> extents = root_extents_->read<Extent>();
  for (DeformingMesh* body : moved) {
    const Extent& extent = extents[body - bodies_.data()];
    body->bounds = {extent.low, extent.high};
    const bool is_degraded = extent.triangle_area > 0 &&
                             extent.node_area > max_sah_growth * body->built_sah_cost * extent.triangle_area;
    if (is_degraded && !body->rebuilt.valid()) start_rebuilding(*body, *positions);
  }
}

void Deformer::take_pose(DeformingMesh& body, const Pose& pose) {
  const Mesh& mesh = *body.part().mesh;
  const std::vector<VertexOffset> before = body.pose ? body.pose->offsets : std::vector<VertexOffset>();
  if (before != pose.offsets)
    write_offsets(body.rig ? mesh.rig->positions : mesh.surface->cage.points, before, pose.offsets,
                  body.rig ? body.rig->rest_points() : body.surface->points());
  if (body.rig) body.rig->upload(pose);
  body.pose = pose;
}

void Deformer::shape(const DeformingMesh& body, const compute::Buffer& positions) const {
  const VertexTargets targets{positions, body.first_position, *buffers_.vertices,
                              uint32_t(body.placed.first.vertex)};
  if (!body.surface) return body.rig->pose_vertices(targets);
  if (body.rig) body.rig->pose_points(body.surface->points());
  body.surface->shape(targets);
}

void Deformer::take_plan(DeformingMesh& body, const RefitPlan& plan) {
  body.nodes = kernels_.device().upload(plan.nodes);
  body.height_starts_buffer = kernels_.device().upload(plan.height_starts);
  body.height_starts = plan.height_starts;
  body.built_sah_cost = plan.sah_cost;
}

void Deformer::refit(const DeformingMesh& body, const compute::Buffer& positions) {
  compute::Kernel& kernel = kernels_.get("refit.cl", "refit");
  kernel.set("records", *buffers_.records);
  kernel.set("first_record", uint32_t(body.placed.first.record));
  kernel.set("nodes", *body.nodes);
  kernel.set("height_starts", *body.height_starts_buffer);
  kernel.set("triangles", *buffers_.triangles);
  kernel.set("positions", positions);
  kernel.set("position_shift", body.first_position - uint32_t(body.placed.first.vertex));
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

void Deformer::start_rebuilding(DeformingMesh& body, const compute::Buffer& positions) const {
  std::vector<vec4> snapshot(body.part().mesh->positions.size());
  positions.read_bytes(std::as_writable_bytes(std::span(snapshot)), body.first_position * sizeof(vec4));
  body.rebuilt = std::async(std::launch::async,
                            [&programs = programs_, placed = body.placed, snapshot = std::move(snapshot)] {
                              std::vector<RkVertex> vertices(snapshot.size());
                              for (size_t i = 0; i < vertices.size(); ++i) vertices[i].position = snapshot[i];
                              BuildMesh mesh = placed.packed->build_mesh();
                              mesh.vertices = vertices;
                              RebuiltBvh built{build_mesh_bvh(mesh, &programs).records};
                              built.plan = plan_refit(built.records, mesh);
                              for (bvh::Record& record : built.records)
                                if (record.triangle.mark == RK_LEAF_MARK)
                                  record.triangle.primitive += placed.first.triangle;
                              return built;
                            });
}

int Deformer::adopt_rebuilt_bvhs(bool waits) {
  int adopted = 0;
  for (DeformingMesh& body : bodies_) {
    if (!body.rebuilt.valid()) continue;
    if (!waits && body.rebuilt.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    const RebuiltBvh built = body.rebuilt.get();
    if (built.records.size() > body.placed.packed->records.size()) {
      body.built_sah_cost *= max_sah_growth;
      continue;
    }
    buffers_.records->write(built.records, uint32_t(body.placed.first.record));
    take_plan(body, built.plan);
    // The mesh may have moved on since the snapshot.
    refit(body, *map_positions());
    ++adopted;
  }
  return adopted;
}

uint32_t Deformer::first_position(size_t object) const {
  const std::vector<uint32_t>& parts = geometry_.deforming();
  return bodies_[std::ranges::lower_bound(parts, geometry_.plan().shared_parts[object]) - parts.begin()]
      .first_position;
}

void Deformer::move_positions(std::shared_ptr<compute::InteropResource<compute::Buffer>> buffer) {
  kernels_.device().finish();
  positions_ = std::move(buffer);
  const auto positions = map_positions();
  for (const DeformingMesh& body : bodies_) shape(body, *positions);
}

}  // namespace raykiln
