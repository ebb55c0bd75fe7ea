#include "bvh/splits.h"

#include <algorithm>
#include <mutex>

#include "core/parallel.h"

namespace raykiln::bvh {
namespace {

struct Bin {
  SimdBox box;
  uint32_t entries, exits;
};

struct Bins {
  explicit Bins(int bins) : count(bins) {
    for (auto& axis : at) std::fill_n(axis, count, Bin{SimdBox::none(), 0, 0});
  }

  void merge(const Bins& other) {
    for (int axis = 0; axis < 3; ++axis)
      for (int i = 0; i < count; ++i) {
        at[axis][i].box.grow(other.at[axis][i].box);
        at[axis][i].entries += other.at[axis][i].entries;
        at[axis][i].exits += other.at[axis][i].exits;
      }
  }

  int count;
  Bin at[3][BinGrid::max_bins];
};

/// Near the root, where there are fewer nodes than threads, one node's references are binned in parallel.
template <class Add>
void fill_bins(Bins& bins, std::span<const Reference> references, const Add& add) {
  constexpr size_t grain = 8192;
  if (references.size() <= 2 * grain) {
    for (const Reference& reference : references) add(bins, reference);
    return;
  }
  std::mutex merging;
  parallel_ranges(references.size(), grain, [&](size_t begin, size_t end) {
    Bins part(bins.count);
    for (size_t i = begin; i < end; ++i) add(part, references[i]);
    const std::lock_guard lock(merging);
    bins.merge(part);
  });
}

Split cheapest_plane(const Bins& bins, const BinGrid& grid, size_t total, size_t spare) {
  Split best;
  best.grid = grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.scale[axis] == 0) continue;
    const Bin* row = bins.at[axis];
    SimdBox above[BinGrid::max_bins];
    SimdBox box = SimdBox::none();
    for (int i = grid.count - 1; i > 0; --i) above[i] = box = box | row[i].box;

    box = SimdBox::none();
    uint32_t left = 0, right = total;
    for (int i = 1; i < grid.count; ++i) {
      box.grow(row[i - 1].box);
      left += row[i - 1].entries;
      right -= row[i - 1].exits;
      if (left == 0 || right == 0 || left + right > total + spare) continue;
      const float cost = box.area() * left + above[i].area() * right;
      if (cost < best.cost) best = {cost, axis, i, grid, box, above[i], left, right};
    }
  }
  return best;
}

}  // namespace

BinGrid::BinGrid(const SimdBox& box, int bins) : low(box.low), count(bins) {
  const Lanes size = box.high - box.low;
  scale = size > lanes(1e-30f) ? lanes(float(bins)) / size : lanes(0.0f);
}

Split find_object_split(std::span<const Reference> references, const SimdBox& centres) {
  const BinGrid grid(centres, int(std::min<size_t>(BinGrid::max_bins, 3 + references.size() / 2)));
  Bins bins(grid.count);
  fill_bins(bins, references, [&](Bins& into, const Reference& reference) {
    const SimdBox box = reference.box();
    const auto index = grid.bins_of(box.centre());
    for (int axis = 0; axis < 3; ++axis) {
      Bin& bin = into.at[axis][index[axis]];
      bin.box.grow(box);
      ++bin.entries;
      ++bin.exits;
    }
  });
  return cheapest_plane(bins, grid, references.size(), 0);
}

Split find_spatial_split(std::span<const Reference> references, const SimdBox& bounds,
                         std::span<const Triangle> triangles, size_t spare) {
  const BinGrid grid(bounds, references.size() > 1024 ? 32 : references.size() > 32 ? 16 : 8);
  Bins bins(grid.count);
  fill_bins(bins, references, [&](Bins& into, const Reference& reference) {
    const SimdBox box = reference.box();
    const auto first = grid.bins_of(box.low), last = grid.bins_of(box.high);
    for (int axis = 0; axis < 3; ++axis) {
      Bin* row = into.at[axis];
      SimdBox rest = box;
      for (int i = first[axis]; i < last[axis]; ++i) {
        const auto parts = cut_triangle(triangles[reference.primitive], rest, axis, grid.plane(axis, i + 1));
        if (!parts.first.empty()) row[i].box.grow(parts.first);
        rest = parts.second;
      }
      if (!rest.empty()) row[last[axis]].box.grow(rest);
      ++row[first[axis]].entries;
      ++row[last[axis]].exits;
    }
  });
  return cheapest_plane(bins, grid, references.size(), spare);
}

std::pair<SimdBox, SimdBox> cut_triangle(const Triangle& triangle, const SimdBox& box, int axis,
                                         float plane) {
  SimdBox left = SimdBox::none(), right = SimdBox::none();
  for (int i = 0; i < 3; ++i) {
    const vec3 &from = triangle[i], &to = triangle[i == 2 ? 0 : i + 1];
    const Lanes a = lanes(from), b = lanes(to);
    if (from[axis] <= plane) left.grow(a);
    if (from[axis] >= plane) right.grow(a);
    if ((from[axis] < plane && to[axis] > plane) || (from[axis] > plane && to[axis] < plane)) {
      const Lanes crossing = a + (b - a) * ((plane - from[axis]) / (to[axis] - from[axis]));
      const Lanes error = highest(highest(a, -a), highest(b, -b)) * 0x1p-20f;
      const SimdBox around{crossing - error, crossing + error};
      left.grow(around);
      right.grow(around);
    }
  }
  const BinGrid::Indices on_axis = BinGrid::Indices{0, 1, 2, 3} == axis;
  left.high = on_axis ? lowest(left.high, lanes(plane)) : left.high;
  right.low = on_axis ? highest(right.low, lanes(plane)) : right.low;
  return {left & box, right & box};
}

}  // namespace raykiln::bvh
