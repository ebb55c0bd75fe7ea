#include "render/deform/refit_plan.h"

namespace raykiln {
namespace {

double half_area(const Box& box) {
  const dvec3 size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

class RefitPlanner {
 public:
  RefitPlanner(std::span<const bvh::Record> records, const BuildMesh& mesh)
      : records_(records), mesh_(mesh) {}

  RefitPlan plan() {
    visit(0);
    RefitPlan plan{.height_starts = {0}};
    for (const std::vector<uint32_t>& nodes : by_height_) {
      plan.nodes.insert(plan.nodes.end(), nodes.begin(), nodes.end());
      plan.height_starts.push_back(uint32_t(plan.nodes.size()));
    }
    plan.sah_cost = triangle_area_ > 0 ? node_area_ / triangle_area_ : 0;
    return plan;
  }

 private:
  /// Returns the node's bounds and height.
  std::pair<Box, size_t> visit(uint32_t record) {
    const RkNode& node = records_[record].node;
    Box bounds;
    size_t height = 0;
    for (int shift = 0; shift < 32 && uint8_t(node.low_x >> shift) <= uint8_t(node.high_x >> shift);
         shift += 8) {
      const uint32_t link = node.first_child + uint8_t(node.children >> shift);
      const uint32_t child = record + (link >> RK_KIND_BITS), kind = link & RK_KIND_MASK;
      for (uint32_t i = 0; i < kind; ++i) {
        const Box box = mesh_.box(records_[child + i].triangle.primitive);
        bounds.grow(box);
        triangle_area_ += half_area(box);
      }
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

  std::span<const bvh::Record> records_;
  const BuildMesh& mesh_;
  std::vector<std::vector<uint32_t>> by_height_;
  double node_area_ = 0, triangle_area_ = 0;
};

}  // namespace

RefitPlan plan_refit(std::span<const bvh::Record> records, const BuildMesh& mesh) {
  return RefitPlanner(records, mesh).plan();
}

}  // namespace raykiln
