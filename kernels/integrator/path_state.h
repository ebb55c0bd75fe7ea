#pragma once

#include <geometry/scene.h>
#include <shared/path_state.h>

#define RK_ROW_MEMBERS(buffer, vector, type, scalar) \
  float3 vector;                                     \
  type scalar;
#define RK_WORD_MEMBER(buffer, type, scalar, initial, is_kept) type scalar;

typedef struct {
  RK_PATH_STATE(RK_ROW_MEMBERS, RK_WORD_MEMBER)
} RkPath;

typedef struct {
  RK_SHADOW_STATE(RK_ROW_MEMBERS, RK_WORD_MEMBER)
} RkShadow;

#define RK_ROW_INITIAL(buffer, vector, type, scalar) \
  item.vector = rk_splat3(0.0f);                     \
  item.scalar = 0;
#define RK_WORD_INITIAL(buffer, type, scalar, initial, is_kept) item.scalar = initial;

RK_INLINE RkPath rk_initial_path() {
  RkPath item;
  RK_PATH_STATE(RK_ROW_INITIAL, RK_WORD_INITIAL)
  return item;
}

RK_INLINE RkShadow rk_initial_shadow() {
  RkShadow item;
  RK_SHADOW_STATE(RK_ROW_INITIAL, RK_WORD_INITIAL)
  return item;
}

// RkPath::state
#define RK_PATH_BOUNCES 0x3fffu
#define RK_PATH_SCATTER_SHIFT 14  // Collisions inside media count apart from bounces.
#define RK_PATH_SCATTERS 0x3fffu
#define RK_PATH_NON_SPECULAR 0x10000000u             // It has met a rough lobe.
#define RK_PATH_DISPERSED 0x20000000u                // It carries one wavelength.
#define RK_PATH_THROUGH_THIN_DIELECTRIC 0x40000000u  // Since light was last sampled.

RK_INLINE int rk_bounces(const RkPath* path) { return path->state & RK_PATH_BOUNCES; }
RK_INLINE uint rk_scatters(const RkPath* path) {
  return (path->state >> RK_PATH_SCATTER_SHIFT) & RK_PATH_SCATTERS;
}

RK_INLINE RkRay rk_path_ray(const RkPath* path) { return rk_ray(path->origin, path->direction, RK_FAR); }

RK_INLINE void rk_set_path_ray(RkPath* path, RkRay ray) {
  path->origin = ray.origin;
  path->direction = ray.direction;
}

RK_INLINE RkRay rk_ray_of_shadow(const RkShadow* shadow) {
  return rk_ray(shadow->origin, shadow->direction, shadow->reach);
}

RK_INLINE void rk_set_shadow_ray(RkShadow* shadow, RkRay ray) {
  shadow->origin = ray.origin;
  shadow->direction = ray.direction;
  shadow->reach = ray.reach;
}
