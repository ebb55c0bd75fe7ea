#include "render/deform/refit_plan.h"

#include "core/parallel.h"

namespace raykiln {
namespace {

double half_area(const Box& box) {
  const dvec3 size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

class RefitPlanner {
 public:
  RefitPlanner(const bvh::Bvh& built, std::span<const Box> boxes) : bvh_(built), boxes_(boxes) {}

  RefitPlan plan() {
    visit(0);
    RefitPlan plan{.height_starts = {0}};
    for (const std::vector<uint32_t>& nodes : by_height_) {
      plan.nodes.insert(plan.nodes.end(), nodes.begin(), nodes.end());
      plan.height_starts.push_back(uint32_t(plan.nodes.size()));
    }
    double triangle_area = 0;
    for (const Box& box : boxes_) triangle_area += half_area(box);
    plan.sah_cost = triangle_area > 0 ? node_area_ / triangle_area : 0;
    return plan;
  }

 private:
  /// Returns the node's bounds and height.
  std::pair<Box, size_t> visit(uint32_t record) {
    const RkNode& node = bvh_.records[record].node;
    Box bounds;
    size_t height = 0;
    for (int shift = 0; shift < 32 && uint8_t(node.low_x >> shift) <= uint8_t(node.high_x >> shift);
         shift += 8) {
      const uint32_t link = node.first_child + uint8_t(node.children >> shift);
      const uint32_t child = record + (link >> RK_KIND_BITS), kind = link & RK_KIND_MASK;
      for (uint32_t i = 0; i < kind; ++i) bounds.grow(boxes_[bvh_.primitives[child + i]]);
      if (kind != RK_KIND_NODE) continue;
      const auto [child_bounds, child_height] = visit(child);
      bounds.grow(child_bounds);
      height = std::max(height, child_height + 1);
    }
    by_height_.resize(std::max(by_height_.size(), height + 1));
    by_height_[height].push_back(record);
    node_area_ += half_area(bounds);
    return {bounds, height};
  }

  const bvh::Bvh& bvh_;
  std::span<const Box> boxes_;
  std::vector<std::vector<uint32_t>> by_height_;
  double node_area_ = 0;
};

}  // namespace

RefittableBvh build_refittable_bvh(const MeshPart& part, uint32_t first_triangle,
                                   std::span<const vec3> positions) {
  const Mesh& mesh = *part.mesh;
  std::vector<Box> boxes(mesh.triangles.size());
  parallel_for(boxes.size(), 16384, [&](size_t i) {
    for (int corner = 0; corner < 3; ++corner) boxes[i].grow(positions[mesh.triangles[i][corner]]);
  });
  RefittableBvh built{bvh::build_refittable_bvh(boxes)};
  built.plan = RefitPlanner(built.bvh, boxes).plan();
  for (size_t record = 0; record < built.bvh.records.size(); ++record)
    if (const uint32_t triangle = built.bvh.primitives[record]; triangle != RK_NONE)
      built.bvh.records[record].triangle = {
          .primitive = first_triangle + triangle, .slot = part.marked_slot(triangle), .mark = RK_LEAF_MARK};
  return built;
}

}  // namespace raykiln
