#include "bvh/binary_bvh.h"

#include <algorithm>
#include <atomic>

#include "bvh/reinsertion.h"
#include "bvh/splits.h"
#include "core/parallel.h"

namespace raykiln::bvh {
namespace {

/// Spatial splits are tried where an object split's sides overlap by this share of the scene's area.
constexpr float overlap_worth_splitting = 1e-5f;
constexpr size_t references_worth_a_task = 2048;

/// A node's references are [begin, end). Copies made by spatial splits go to [end, limit).
struct Range {
  size_t begin, end, limit;

  size_t size() const { return end - begin; }
};

class Builder {
 public:
  Builder(std::vector<Reference> references, std::span<const Triangle> triangles, int free_depth)
      : references_(std::move(references)), triangles_(triangles), free_depth_(free_depth) {}

  BinaryBvh build(size_t spare) {
    const size_t count = references_.size();
    if (count == 0) return {};
    min_overlap_ = min_overlap(count, [&](size_t i) { return Box{references_[i].low, references_[i].high}; });
    references_.resize(count + spare);
    // Left uninitialised, so that the pages of unused nodes are never touched.
    nodes_.reset(new BinaryNode[2 * references_.size() + max_top_nodes]);
    build_node(0, {0, count, count + spare}, 0);
    const uint32_t size = next_node_;
    // It would undo the balance that a lower depth asks for. Boxes are of things that move.
    if (free_depth_ < RK_FREE_DEPTH || triangles_.empty()) return {std::move(nodes_), size};
    const TreeTop top = reinsert_top({nodes_.get(), size}, size);
    std::ranges::copy(top.nodes, nodes_.get() + size);
    return {std::move(nodes_), top.level_starts.back(), size};
  }

 private:
  void build_node(uint32_t index, Range range, int depth) {
    SimdBox bounds = SimdBox::none(), centres = SimdBox::none();
    for (const Reference& reference : span_of(range)) {
      bounds.grow(reference.box());
      centres.grow(reference.box().centre());
    }
    const Box box = bounds.plain();
    if (range.size() == 1) {
      nodes_[index] = {box.low, 0, box.high, references_[range.begin].primitive};
      return;
    }
    const uint32_t children = next_node_.fetch_add(2, std::memory_order_relaxed);
    nodes_[index] = {box.low, children, box.high, RK_NONE};

    const size_t middle = divide(range, bounds, centres, depth);
    const auto sides = share_spare_room(range, middle);
    const auto build_left = [&] { build_node(children, sides.first, depth + 1); };
    const auto build_right = [&] { build_node(children + 1, sides.second, depth + 1); };
    if (range.size() > references_worth_a_task) return parallel_invoke(build_left, build_right);
    build_left();
    build_right();
  }

  /// Reorders the range, perhaps lengthening it, and returns where its right side begins.
  size_t divide(Range& range, const SimdBox& bounds, const SimdBox& centres, int depth) {
    if (depth >= free_depth_ || range.size() == 2) return halve(range, centres);
    const Split by_object = find_object_split(span_of(range), centres);
    const SimdBox overlap = by_object.found() ? by_object.left & by_object.right : bounds;
    if (range.limit > range.end && !overlap.empty() && overlap.area() > min_overlap_) {
      const Split by_space = find_spatial_split(span_of(range), bounds, triangles_, range.limit - range.end);
      if (by_space.cost < by_object.cost) {
        const size_t middle = divide_space(range, by_space);
        if (middle > range.begin && middle < range.end) return middle;
      }
    }
    if (!by_object.found()) return halve(range, centres);
    const auto all = span_of(range);
    const auto is_left = [&](const Reference& reference) {
      return by_object.grid.bins_of(reference.box().centre())[by_object.axis] < by_object.bin;
    };
    const size_t left = std::partition(all.begin(), all.end(), is_left) - all.begin();
    return left > 0 && left < all.size() ? range.begin + left : halve(range, centres);
  }

  size_t halve(const Range& range, const SimdBox& centres) {
    const Lanes size = centres.high - centres.low;
    const int axis = size[0] > size[1] && size[0] > size[2] ? 0 : size[1] > size[2] ? 1 : 2;
    const auto all = span_of(range);
    std::nth_element(all.begin(), all.begin() + all.size() / 2, all.end(), [&](const auto& a, const auto& b) {
      return a.low[axis] + a.high[axis] < b.low[axis] + b.high[axis];
    });
    return range.begin + all.size() / 2;
  }

  size_t divide_space(Range& range, Split split) {
    const float plane = split.grid.plane(split.axis, split.bin);
    size_t middle = range.begin;
    for (size_t i = range.begin, end = range.end; i < end; ++i)
      if (settle(references_[i], split, plane, range)) std::swap(references_[i], references_[middle++]);
    return middle;
  }

  /// Whether the reference goes left. One that crosses the plane is cut, and its right part appended,
  /// unless it is cheaper to keep it whole on one side.
  bool settle(Reference& reference, Split& split, float plane, Range& range) {
    if (reference.high[split.axis] <= plane) return true;
    if (reference.low[split.axis] >= plane) return false;
    const SimdBox box = reference.box();
    const float left = split.left.area(), right = split.right.area();
    const float extra_if_left = ((split.left | box).area() - left) * split.left_count - right;
    const float extra_if_right = ((split.right | box).area() - right) * split.right_count - left;
    if (std::min(extra_if_left, extra_if_right) < 0 || range.end == range.limit) {
      const bool goes_left = extra_if_left < extra_if_right;
      (goes_left ? split.left : split.right).grow(box);
      uint32_t& other_count = goes_left ? split.right_count : split.left_count;
      if (other_count > 1) --other_count;
      return goes_left;
    }
    const auto parts = cut_triangle(triangles_[reference.primitive], box, split.axis, plane);
    if (parts.first.empty() || parts.second.empty()) return parts.second.empty();
    references_[range.end++] = Reference::of(parts.second, reference.primitive);
    reference = Reference::of(parts.first, reference.primitive);
    return true;
  }

  std::pair<Range, Range> share_spare_room(const Range& range, size_t middle) {
    const size_t gap = (range.limit - range.end) * (middle - range.begin) / range.size();
    const size_t moved = std::min(gap, range.end - middle);
    std::copy_n(references_.data() + middle, moved, references_.data() + range.end + gap - moved);
    return {{range.begin, middle, middle + gap}, {middle + gap, range.end + gap, range.limit}};
  }

  std::span<Reference> span_of(const Range& range) {
    return {references_.data() + range.begin, range.size()};
  }

  std::vector<Reference> references_;
  std::span<const Triangle> triangles_;
  int free_depth_;
  float min_overlap_ = 0;
  std::unique_ptr<BinaryNode[]> nodes_;
  std::atomic<uint32_t> next_node_ = 1;
};

}  // namespace

bool can_be_hit(const Triangle& triangle) {
  const dvec3 a(triangle[0]), b(triangle[1]), c(triangle[2]);
  const double area = length(cross(b - a, c - a));
  return area > 0 && std::isfinite(area);
}

size_t spare_references(size_t triangles) {
  // Small scenes may double, while large ones, which gain less, must stay lean.
  return std::max(std::min<size_t>(triangles, 1 << 20), triangles / 8);
}

float min_overlap(size_t count, const std::function<Box(size_t)>& box_of) {
  // It goes by the bulk of the scene, which a vast ground plane must not dominate.
  std::vector<Box> sample;
  for (size_t i = 0; i < count; i += count / 1024 + 1) sample.push_back(box_of(i));
  const size_t outliers = sample.size() / 200;
  Box bulk;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(sample, {}, [&](const Box& box) { return box.low[axis]; });
    bulk.low[axis] = sample[outliers].low[axis];
    std::ranges::sort(sample, {}, [&](const Box& box) { return -box.high[axis]; });
    bulk.high[axis] = sample[outliers].high[axis];
  }
  return SimdBox::of(bulk).area() * overlap_worth_splitting;
}

BinaryBvh build_binary_bvh(std::span<const Triangle> triangles, int free_depth) {
  const size_t spare = spare_references(triangles.size());
  std::vector<Reference> references;
  references.reserve(triangles.size() + spare);
  for (uint32_t i = 0; i < triangles.size(); ++i) {
    if (!can_be_hit(triangles[i])) continue;
    SimdBox box = SimdBox::none();
    for (const vec3& corner : triangles[i]) box.grow(lanes(corner));
    references.push_back(Reference::of(box, i));
  }
  return Builder(std::move(references), triangles, free_depth).build(spare);
}

BinaryBvh build_binary_bvh(std::span<const Box> boxes, int free_depth) {
  std::vector<Reference> references;
  for (uint32_t i = 0; i < boxes.size(); ++i)
    if (!boxes[i].empty()) references.push_back({boxes[i].low, i, boxes[i].high});
  return Builder(std::move(references), {}, free_depth).build(0);
}

}  // namespace raykiln::bvh
