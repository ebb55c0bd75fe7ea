#include "render/caustics/photon_targets.h"

#include <algorithm>
#include <set>

#include "render/upload/mesh_shape.h"
#include "render/upload/packed_materials.h"

namespace raykiln {
namespace {

constexpr size_t max_clusters = RK_PHOTON_TARGETS / 2;

/// In the space that rays are traced in. Empty if it has no area.
Box traced_box(const Scene& scene, const DeviceScene& uploaded, uint32_t index, uint32_t slot) {
  const Object& object = scene.objects[index];
  WorldBox local = local_shape(object, slot).bounds;
  const auto& deforming = uploaded.geometry().deforming();
  if (const auto body = std::ranges::find(deforming, uploaded.geometry().plan().shared_parts[index]);
      body != deforming.end()) {
    const Box& posed = uploaded.deformer()->bounds(body - deforming.begin());
    local = {posed.low, posed.high};
  }
  Box box;
  const dmat4 transform = traced_transform(object, uploaded.origin());
  for (int corner = 0; corner < 8 && !local.empty(); ++corner)
    box.grow(transform * dvec4(local.corner(corner), 1));
  return length(dvec3(box.size())) < 1e18 ? box : Box();
}

vec4 sphere_around(const Box& box) {
  return box.empty() ? vec4(0, 0, 0, 1) : vec4(box.centre(), std::max(0.501f * length(box.size()), 1e-12f));
}

}  // namespace

PhotonTargets::PhotonTargets(const Scene& scene, const DeviceScene& uploaded) {
  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    for (uint32_t slot = 0; object.visible && slot < object.materials.size(); ++slot)
      if (casts_caustics(scene.materials[object.materials[slot]]))
        if (const Box box = traced_box(scene, uploaded, i, slot); !box.empty())
          casters_.push_back({i, slot, box});
  }
  cluster();
}

void PhotonTargets::cluster() {
  // A box counts as the point of its two corners, so that a ring is split from the table that it lies on.
  struct Cluster {
    std::span<Caster> members;
    int axis = 0;
    float middle = 0, spread = 0;
  };
  const auto coordinate = [](const Caster& caster, int axis) {
    return axis < 3 ? caster.box.low[axis] : caster.box.high[axis - 3];
  };
  const auto measure = [&](std::span<Caster> members) {
    Cluster cluster{members};
    for (int axis = 0; axis < 6; ++axis) {
      const auto by_axis = [&](const Caster& caster) { return coordinate(caster, axis); };
      const float low = by_axis(*std::ranges::min_element(members, {}, by_axis)),
                  high = by_axis(*std::ranges::max_element(members, {}, by_axis));
      if (high - low > cluster.spread) cluster = {members, axis, low + (high - low) / 2, high - low};
    }
    return cluster;
  };
  if (casters_.empty()) return;
  std::vector<Cluster> clusters{measure(casters_)};
  while (clusters.size() < max_clusters) {
    Cluster& widest = *std::ranges::max_element(clusters, {}, &Cluster::spread);
    const std::span<Caster> members = widest.members;
    const auto is_below = [&](const Caster& caster) {
      return coordinate(caster, widest.axis) <= widest.middle;
    };
    const size_t below = std::partition(members.begin(), members.end(), is_below) - members.begin();
    if (widest.spread == 0 || below == members.size()) break;
    widest = measure(members.first(below));
    clusters.push_back(measure(members.subspan(below)));
  }
  clusters_ = clusters.size();
  for (uint32_t i = 0; i < clusters_; ++i)
    for (Caster& caster : clusters[i].members) caster.cluster = i;
}

bool PhotonTargets::has_same_casters(const PhotonTargets& other) const {
  const auto names = [](const PhotonTargets& targets) {
    std::set<std::pair<uint32_t, uint32_t>> all;
    for (const Caster& caster : targets.casters_) all.emplace(caster.object, caster.slot);
    return all;
  };
  return names(*this) == names(other);
}

std::vector<vec4> PhotonTargets::spheres(const Scene& scene, const DeviceScene& uploaded) const {
  std::vector<Box> boxes(1 + clusters_);
  for (const Caster& caster : casters_) {
    const Box box = traced_box(scene, uploaded, caster.object, caster.slot);
    boxes[0].grow(box);
    boxes[1 + caster.cluster].grow(box);
  }
  std::vector<vec4> spheres(boxes.size());
  std::ranges::transform(boxes, spheres.begin(), sphere_around);
  spheres.insert(spheres.end(), added_.begin(), added_.end());
  return spheres;
}

}  // namespace raykiln
