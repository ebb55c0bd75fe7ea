#include "render/upload/light_groups.h"

#include <algorithm>
#include <queue>

#include "core/box.h"

namespace raykiln {
namespace {

/// Lights share a group only if they agree in this.
int light_order(const LightCandidate& candidate) {
  return candidate.emitter != RK_NONE ? 4 : (candidate.is_intersectable ? 0 : 2) + !candidate.is_distant;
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

}  // namespace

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
    const vec3 size = run.centres.size();
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const float middle = run.centres.low[axis] + size[axis] / 2;
    const auto is_below = [&](const LightCandidate& candidate) { return candidate.centre[axis] <= middle; };
    const size_t above =
        run.lights.end() - std::stable_partition(run.lights.begin(), run.lights.end(), is_below);
    if (above == 0) continue;
    runs.emplace(run.lights.first(run.lights.size() - above));
    runs.emplace(run.lights.last(above));
    firsts.push_back(run.lights.last(above).data() - lights.data());
  }
  std::ranges::sort(firsts);
  return firsts;
}

}  // namespace raykiln
