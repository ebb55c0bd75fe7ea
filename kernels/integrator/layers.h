#pragma once

#include <integrator/path_state.h>

// Sorts a path's light into the film's layers: by what its first surface did with it, and by its source.

/// Arrays cannot be empty, so a film without layers has room for some that it never touches.
#define RK_GROUP_SLOTS (RK_GROUP_LAYERS ? RK_GROUP_LAYERS : 1)
#define RK_LAYER_SLOTS (RK_COMPONENT_LAYERS + RK_GROUP_SLOTS)
#define RK_LAYERS (RK_GROUP_LAYERS ? RK_LAYER_SLOTS : 0)

// What the first surface did.
#define RK_SPLIT_NONE_YET 0u
#define RK_SPLIT_REFLECTED 1u
#define RK_SPLIT_TRANSMITTED 2u

/// From the lowest bits up: 16 for the root of each colour's diffuse share, 2 of RK_SPLIT_*, and a group.
typedef struct {
  uint low, high;
} RkSplit;

RK_INLINE uint rk_pack_share(float part, float whole) {
  return whole > 0.0f ? (uint)(sqrt(rk_saturate(part / whole)) * 65535.0f + 0.5f) : 0u;
}

RK_INLINE RkSplit rk_split(bool transmitted, float3 diffuse, float3 whole) {
  const RkSplit split = {
      rk_pack_share(diffuse.x, whole.x) | rk_pack_share(diffuse.y, whole.y) << 16,
      rk_pack_share(diffuse.z, whole.z) | (transmitted ? RK_SPLIT_TRANSMITTED : RK_SPLIT_REFLECTED) << 16};
  return split;
}

RK_INLINE RkSplit rk_transmitted_split() { return rk_split(true, rk_splat3(0.0f), rk_splat3(0.0f)); }

RK_INLINE RkSplit rk_split_of_path(const RkPath* path) {
  const RkSplit split = {path->low_split, path->high_split};
  return split;
}

RK_INLINE RkSplit rk_split_of_shadow(const RkShadow* shadow) {
  const RkSplit split = {shadow->low_split, shadow->high_split};
  return split;
}

RK_INLINE bool rk_awaits_split(const RkPath* path) { return RK_GROUP_LAYERS && path->high_split == 0u; }

/// In both, `split` counts only if the path has none yet.
RK_INLINE void rk_split_path(RkPath* path, RkSplit split) {
  if (!rk_awaits_split(path)) return;
  path->low_split = split.low;
  path->high_split = split.high;
}

RK_INLINE void rk_split_shadow(RkShadow* shadow, const RkPath* path, RkSplit split, uint group) {
  if (!RK_GROUP_LAYERS) return;
  if (!rk_awaits_split(path)) split = rk_split_of_path(path);
  shadow->low_split = split.low;
  shadow->high_split = split.high | group << 18;
}

/// The part of the light that goes to one layer.
RK_INLINE float3 rk_light_in_layer(float3 light, RkSplit split, int layer) {
  const uint event = split.high >> 16 & 3u;
  if (layer >= RK_COMPONENT_LAYERS)
    return (uint)(layer - RK_COMPONENT_LAYERS) == split.high >> 18 ? light : rk_splat3(0.0f);
  if (event != RK_SPLIT_REFLECTED)
    return layer == (event == RK_SPLIT_TRANSMITTED ? RK_LAYER_TRANSMISSION : RK_LAYER_EMISSION)
               ? light
               : rk_splat3(0.0f);
  const float3 root =
      make_float3((float)(split.low & 0xffffu), (float)(split.low >> 16), (float)(split.high & 0xffffu)) /
      65535.0f;
  const float3 diffuse = light * fmin(root * root, rk_splat3(1.0f));
  return layer == RK_LAYER_DIFFUSE ? diffuse : layer == RK_LAYER_GLOSSY ? light - diffuse : rk_splat3(0.0f);
}
