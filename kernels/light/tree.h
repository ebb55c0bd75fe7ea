#pragma once

#include <geometry/scene.h>
#include <math/random.h>
#include <math/sampling.h>

// Choosing a light within its group, by strength and distance (after Conty and Kulla 2018).

/// No ray can find a point light that is never picked.
#define RK_MIN_BRANCH_PROBABILITY 1e-4f

RK_INLINE RkLightNode rk_group_root(const RkScene* scene, int group) {
  return scene->light_nodes[scene->light_links[group]];
}

/// About the mean squared distance to its lights, which stays above 0 among them.
RK_INLINE float rk_node_distance2(RkLightNode node, float3 from) {
  const float3 offset = rk_float3(node.centre) - from;
  return dot(offset, offset) + 0.25f * node.radius2 + 1e-30f;
}

/// Without `by_distance`, the choice follows strength alone.
RK_INLINE float rk_first_child_probability(RkLightNode first, RkLightNode second, float3 from,
                                           bool by_distance) {
  float odds = second.strength / first.strength;
  if (by_distance && first.radius2 < RK_DISTANT_NODE)
    odds *= rk_node_distance2(first, from) / rk_node_distance2(second, from);
  return fmin(fmax(1.0f / (1.0f + odds), RK_MIN_BRANCH_PROBABILITY), 1.0f - RK_MIN_BRANCH_PROBABILITY);
}

/// Returns the light's index, and makes `u` fit for use again. `spare` seeds new numbers when its bits run
/// out.
RK_INLINE uint rk_pick_light(const RkScene* scene, int group, float3 from, bool by_distance, float* u,
                             float spare, float* probability) {
  uint at = scene->light_links[group];
  RkLightNode node = scene->light_nodes[at];
  float unused_range = 1.0f;
  *probability = 1.0f;
  while (node.second_child != 0u) {
    const RkLightNode first = scene->light_nodes[at + 1u], second = scene->light_nodes[node.second_child];
    const float share = rk_first_child_probability(first, second, from, by_distance);
    const bool takes_first = *u < share;
    const float taken = takes_first ? share : 1.0f - share;
    at = takes_first ? at + 1u : node.second_child;
    node = takes_first ? first : second;
    *probability *= taken;
    *u = rk_remap(*u, takes_first ? 0.0f : share, taken);
    unused_range *= taken;
    if (unused_range < 1.0f / 256.0f) {
      *u = rk_unit_float(rk_hash(rk_hash(as_uint(spare)) + at));
      unused_range = 1.0f;
    }
  }
  return node.first_light;
}

/// Of rk_pick_light choosing it by distance.
RK_INLINE float rk_pick_probability(const RkScene* scene, int group, uint light, float3 from) {
  uint at = scene->light_links[group], second_child = scene->light_nodes[at].second_child;
  float probability = 1.0f;
  while (second_child != 0u) {
    const RkLightNode first = scene->light_nodes[at + 1u], second = scene->light_nodes[second_child];
    const float share = rk_first_child_probability(first, second, from, true);
    const bool takes_first = light < second.first_light;
    probability *= takes_first ? share : 1.0f - share;
    at = takes_first ? at + 1u : second_child;
    second_child = takes_first ? first.second_child : second.second_child;
  }
  return probability;
}

RK_INLINE bool rk_meets_node(RkLightNode node, RkRay ray) {
  const float3 to_centre = rk_float3(node.centre) - ray.origin;
  const float3 aside = to_centre - ray.direction * fmin(fmax(dot(to_centre, ray.direction), 0.0f), ray.reach);
  return dot(aside, aside) <= node.radius2;
}
