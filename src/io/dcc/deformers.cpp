#include "io/dcc/deformers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "io/model/mesh_tools.h"
#include "io/model/triangulation.h"

namespace raykiln::dcc {
namespace {

template <class Item>
VertexLists<Item> sort_into_lists(size_t count, const std::vector<std::pair<uint32_t, Item>>& entries) {
  VertexLists<Item> lists{std::vector<uint32_t>(count + 1), std::vector<Item>(entries.size())};
  for (const auto& entry : entries) ++lists.starts[entry.first + 1];
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  std::vector<uint32_t> next = lists.starts;
  for (const auto& [list, item] : entries) lists.items[next[list]++] = item;
  return lists;
}

/// The corners at one point that share a normal.
struct SmoothFans {
  std::vector<uint32_t> of_corner, first_corners;

  explicit SmoothFans(const CornerMesh& mesh) {
    CornerWelder welder(mesh.points.size());
    for (uint32_t corner = 0; corner < mesh.corners.size(); ++corner) {
      const vec3 normal = mesh.normals.at(corner, vec3(0));
      of_corner.push_back(welder.number(mesh.corners[corner], [&](uint32_t fan) {
        return mesh.normals.at(first_corners[fan], vec3(0)) == normal;
      }));
      if (of_corner.back() == first_corners.size()) first_corners.push_back(corner);
    }
  }
};

/// Files seldom say how a target turns the normals, so that is worked out from the polygons that it moves.
class MorphMaker {
 public:
  MorphMaker(const CornerMesh& mesh, const SmoothFans& fans, Budget& budget)
      : mesh_(mesh),
        fans_(fans),
        budget_(budget),
        starts_(mesh.polygon_starts()),
        shifts_(mesh.points.size(), vec3(0)),
        rest_sums_(fans.first_corners.size(), dvec3(0)) {
    std::vector<std::pair<uint32_t, uint32_t>> uses;
    for (uint32_t polygon = 0; polygon < mesh.sizes.size(); ++polygon) {
      rest_normals_.push_back(normal_of(polygon));
      for (uint32_t corner = starts_[polygon]; corner < starts_[polygon + 1]; ++corner) {
        uses.emplace_back(mesh.corners[corner], polygon);
        rest_sums_[fans.of_corner[corner]] += rest_normals_.back();
      }
    }
    polygons_at_ = sort_into_lists(mesh.points.size(), uses);
  }

  void add(uint32_t target, std::span<const PointShift> shifts) {
    std::vector<uint32_t> polygons;
    for (const auto& [point, shift] : shifts) {
      if (!is_usable_position(shift)) throw Error("a morph target has a value that is not a finite number");
      if (shift == vec3(0)) continue;
      shifts_[point] = shift;
      budget_.spend(polygons_at_.of(point).size());
      polygons.insert(polygons.end(), polygons_at_.of(point).begin(), polygons_at_.of(point).end());
    }
    std::ranges::sort(polygons);
    polygons.erase(std::unique(polygons.begin(), polygons.end()), polygons.end());

    std::unordered_map<uint32_t, dvec3> sums;
    for (const uint32_t polygon : polygons) {
      budget_.spend(mesh_.sizes[polygon]);
      const dvec3 change = normal_of(polygon) - rest_normals_[polygon];
      for (const uint32_t fan : std::span(fans_.of_corner).subspan(starts_[polygon], mesh_.sizes[polygon]))
        sums.try_emplace(fan, rest_sums_[fan]).first->second += change;
    }
    for (const auto& [fan, sum] : sums) {
      const uint32_t corner = fans_.first_corners[fan];
      dvec3 turn = normalize(sum) - normalize(rest_sums_[fan]);
      if (!is_usable_position(turn) || mesh_.normals.at(corner, vec3(0)) == vec3(0)) turn = dvec3(0);
      entries_.emplace_back(fan, MorphShift{shifts_[mesh_.corners[corner]], target, vec4(turn, 0), vec4(0)});
    }
    for (const PointShift& entry : shifts) shifts_[entry.point] = vec3(0);
  }

  VertexLists<MorphShift> lists() const { return sort_into_lists(rest_sums_.size(), entries_); }

 private:
  dvec3 normal_of(uint32_t polygon) {
    points_.clear();
    for (const uint32_t point : std::span(mesh_.corners).subspan(starts_[polygon], mesh_.sizes[polygon]))
      points_.push_back(mesh_.points[point] + dvec3(shifts_[point]));
    return polygon_normal(points_);
  }

  const CornerMesh& mesh_;
  const SmoothFans& fans_;
  Budget& budget_;
  std::vector<uint32_t> starts_;
  std::vector<vec3> shifts_;  ///< Of the target that is being added.
  std::vector<dvec3> rest_sums_, rest_normals_, points_;
  VertexLists<uint32_t> polygons_at_;
  std::vector<std::pair<uint32_t, MorphShift>> entries_;
};

VertexLists<JointWeight> weights_by_point(size_t points, std::span<const PointWeight> weights) {
  std::vector<double> sums(points);
  const auto counts = [](float weight) { return weight > 0 && std::isfinite(weight); };
  for (const PointWeight& entry : weights)
    if (counts(entry.weight)) sums[entry.point] += entry.weight;
  std::vector<std::pair<uint32_t, JointWeight>> entries;
  for (const auto [point, joint, weight] : weights)
    if (counts(weight)) entries.emplace_back(point, JointWeight{joint, float(weight / sums[point])});
  return sort_into_lists(points, entries);
}

}  // namespace

void add_rig(Mesh& mesh, const CornerMesh& source, std::span<const uint32_t> first_corners,
             const Deformers& deformers, uint32_t spare_joint, const std::vector<bool>& used,
             Budget& budget) {
  const SmoothFans fans(source);
  Rig rig;
  budget.spend(deformers.weights.size());
  const VertexLists<JointWeight> weights = weights_by_point(source.points.size(), deformers.weights);
  for (const uint32_t corner : fans.first_corners) {
    const std::span<const JointWeight> list = weights.of(source.corners[corner]);
    budget.spend(list.size());
    if (list.empty() && spare_joint != no_index) rig.skin.items.push_back({spare_joint, 1});
    rig.skin.add_list(list);
  }

  rig.shifts.starts.resize(fans.first_corners.size() + 1);
  if (std::ranges::count(used, true) > 0) {
    MorphMaker morphs(source, fans, budget);
    for (uint32_t target = 0; target < used.size(); ++target) {
      budget.spend(deformers.targets[target].size());
      if (used[target]) morphs.add(target, deformers.targets[target]);
    }
    rig.shifts = morphs.lists();
  }
  for (const uint32_t corner : first_corners) {
    const uint32_t fan = mesh.sources.emplace_back(fans.of_corner[corner]);
    budget.spend(rig.skin.of(fan).size() + rig.shifts.of(fan).size());
  }
  mesh.rig = std::make_shared<const Rig>(std::move(rig));
}

}  // namespace raykiln::dcc
