#include "io/model/triangulation.h"

#include <algorithm>

namespace raykiln {
namespace {

/// Above 0 where a, b, c turn left.
double turn_of(const dvec2& a, const dvec2& b, const dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool fan_covers(std::span<const dvec3> corners, const dvec3& normal) {
  for (size_t i = 1; i + 1 < corners.size(); ++i)
    if (dot(cross(corners[i] - corners[0], corners[i + 1] - corners[0]), normal) < 0) return false;
  return true;
}

class EarClipper {
 public:
  EarClipper(std::span<const dvec3> corners, const dvec3& normal) : ring_(corners.size()) {
    // Dropping an axis is exact, so points that lie on a line stay on it.
    const dvec3 size = abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const auto count = uint32_t(corners.size());
    for (uint32_t i = 0; i < count; ++i)
      ring_[i] = {dvec2(corners[i][(axis + 1) % 3], corners[i][(axis + 2) % 3] * glm::sign(normal[axis])),
                  (i + count - 1) % count, (i + 1) % count};
    for (uint32_t i = 0; i < count; ++i)
      if (turn_at(i) <= 0) reflex_vertices_.push_back(i);
    std::sort(reflex_vertices_.begin(), reflex_vertices_.end(),
              [&](uint32_t a, uint32_t b) { return ring_[a].point.x < ring_[b].point.x; });
  }

  void clip(std::vector<uvec3>& triangles) {
    // A polygon that crosses itself can run out of ears. After a lap without one, the demands drop.
    size_t left = ring_.size(), misses = 0;
    for (uint32_t at = 0; left > 2;) {
      Corner& corner = ring_[at];
      const double turn = turn_at(at);
      const bool give_up = misses >= 2 * left || work_ > max_work;
      if (give_up || turn == 0 || (turn > 0 && (misses >= left || is_empty(at)))) {
        triangles.emplace_back(corner.previous, at, corner.next);
        ring_[corner.previous].next = corner.next;
        ring_[corner.next].previous = corner.previous;
        corner.clipped = true;
        --left;
        misses = 0;
        // Skipping a corner avoids long thin fans.
        at = ring_[corner.next].next;
      } else {
        ++misses;
        ++work_;
        at = corner.next;
      }
    }
  }

 private:
  struct Corner {
    dvec2 point;
    uint32_t previous, next;
    bool clipped = false;
  };
  /// About a second.
  static constexpr size_t max_work = 200'000'000;

  double turn_at(uint32_t i) const {
    return turn_of(ring_[ring_[i].previous].point, ring_[i].point, ring_[ring_[i].next].point);
  }

  /// Only a corner that does not bulge can be the first to reach into an ear.
  bool is_empty(uint32_t tip) {
    const dvec2 a = ring_[ring_[tip].previous].point, b = ring_[tip].point, c = ring_[ring_[tip].next].point;
    const double left = std::min({a.x, b.x, c.x}), right = std::max({a.x, b.x, c.x});
    auto reflex = std::partition_point(reflex_vertices_.begin(), reflex_vertices_.end(),
                                       [&](uint32_t i) { return ring_[i].point.x < left; });
    for (; reflex != reflex_vertices_.end() && ring_[*reflex].point.x <= right; ++reflex, ++work_) {
      const dvec2 p = ring_[*reflex].point;
      if (ring_[*reflex].clipped || p == a || p == b || p == c) continue;
      if (turn_of(a, b, p) >= 0 && turn_of(b, c, p) >= 0 && turn_of(c, a, p) >= 0) return false;
    }
    return true;
  }

  std::vector<Corner> ring_;
  std::vector<uint32_t> reflex_vertices_;  ///< From left to right.
  size_t work_ = 0;
};

}  // namespace

dvec3 polygon_normal(std::span<const dvec3> corners) {
  dvec3 normal(0);
  for (size_t i = 1; i + 1 < corners.size(); ++i)
    normal += cross(corners[i] - corners[0], corners[i + 1] - corners[0]);
  return normal;
}

void triangulate_polygon(std::span<const dvec3> corners, std::vector<uvec3>& triangles) {
  triangles.clear();
  if (corners.size() > 3) {
    const dvec3 normal = polygon_normal(corners);
    if (std::isnormal(length(normal)) && !fan_covers(corners, normal))
      return EarClipper(corners, normal).clip(triangles);
  }
  for (uint32_t i = 1; i + 1 < corners.size(); ++i) triangles.emplace_back(0, i, i + 1);
}

}  // namespace raykiln
