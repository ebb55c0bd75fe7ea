#include "render/upload/light_groups.h"

#include <algorithm>
#include <queue>

#include "core/box.h"

namespace raykiln {
namespace {

/// Lights share a group only if they agree in this.
std::pair<int, uint32_t> light_order(const LightCandidate& candidate) {
  const int kind = (candidate.is_intersectable ? 0 : 3) +
                   (candidate.is_distant ? 0 : 1 + candidate.is_sampled_by_solid_angle);
  return {candidate.emitter != RK_NONE ? 6 : kind, candidate.light.layer};
}

struct LightRun {
  explicit LightRun(std::span<LightCandidate> run) : lights(run) {
    double strength = 0;
    for (const LightCandidate& candidate : lights) {
      centres.grow(candidate.centre);
      strength += candidate.strength;
    }
    // The root lets faint lamps have groups too: each still rules its own corner.
    priority = std::sqrt(strength) * length(centres.size());
    if (priority > 0 && lights[0].is_distant) priority = HUGE_VAL;
  }
  bool operator<(const LightRun& other) const { return priority < other.priority; }

  std::span<LightCandidate> lights;
  Box centres;
  double priority;  ///< To be split.
};

/// Moves the lights in one half of their box to the front, and returns how many. Neither part is empty.
size_t split_in_space(std::span<LightCandidate> lights, const Box& centres) {
  const vec3 size = centres.size();
  const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  const float middle = centres.low[axis] + size[axis] / 2;
  const auto is_below = [&](const LightCandidate& candidate) { return candidate.centre[axis] <= middle; };
  const size_t below = std::partition(lights.begin(), lights.end(), is_below) - lights.begin();
  return below == 0 || below == lights.size() ? lights.size() / 2 : below;
}

}  // namespace

void add_light_tree(std::span<LightCandidate> lights, uint32_t first_light, std::vector<RkLightNode>& nodes) {
  Box centres;
  double strength = 0;
  for (const LightCandidate& light : lights) {
    centres.grow(light.centre);
    strength += light.strength;
  }
  float radius = 0;
  for (const LightCandidate& light : lights)
    radius = std::max(radius, distance(light.centre, centres.centre()) + light.radius);
  const size_t at = nodes.size();
  // The margin is for the rounding of a far ray's test.
  nodes.push_back({.centre = centres.centre(),
                   .radius2 = lights[0].is_distant ? RK_DISTANT_NODE : 1.05f * radius * radius,
                   .strength = float(std::clamp(strength, 1e-37, 1e37)),
                   .first_light = first_light});
  if (lights.size() > 1) {
    const size_t below = split_in_space(lights, centres);
    add_light_tree(lights.first(below), first_light, nodes);
    nodes[at].second_child = nodes.size();
    add_light_tree(lights.subspan(below), first_light + below, nodes);
  }
  nodes[at].end = nodes.size();
}

std::vector<uint32_t> group_lights(std::span<LightCandidate> lights) {
  std::ranges::stable_sort(lights, {}, light_order);
  std::vector<uint32_t> firsts{0};
  std::priority_queue<LightRun> runs;
  for (auto begin = lights.begin(); begin != lights.end();) {
    const auto end = std::ranges::upper_bound(begin, lights.end(), light_order(*begin), {}, light_order);
    runs.emplace(std::span(begin, end));
    firsts.push_back(end - lights.begin());
    begin = end;
  }
  while (!runs.empty() && runs.top().priority > 0 && firsts.size() <= RK_MAX_LIGHT_GROUPS) {
    const LightRun run = runs.top();
    runs.pop();
    const size_t above = run.lights.size() - split_in_space(run.lights, run.centres);
    runs.emplace(run.lights.first(run.lights.size() - above));
    runs.emplace(run.lights.last(above));
    firsts.push_back(run.lights.last(above).data() - lights.data());
  }
  std::ranges::sort(firsts);
  return firsts;
}

}  // namespace raykiln
