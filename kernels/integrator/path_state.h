#pragma once

#include <medium/solids.h>
#include <shading/backdrop_color.h>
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
#define RK_PATH_COUNT 0xfffu  // Of bounces, and above those, of the events at glass that were free.
#define RK_PATH_GLASS_SHIFT 12
#define RK_PATH_LOST_BACKDROP 0x01000000u  // It has met more than clear glass.
#define RK_PATH_REFLECTED 0x02000000u      // Such glass has reflected it.
#define RK_PATH_CAUGHT 0x04000000u  // It has left the shadow catcher, and looks only for light through glass.
#define RK_PATH_CAUSTIC \
  0x08000000u  // Mirrors or glass have turned it since its last gather, or its emission.
#define RK_PATH_NON_SPECULAR 0x10000000u  // It has met a rough lobe.
#define RK_PATH_DIFFUSED 0x20000000u      // It has met one that gives no image.
#define RK_PATH_DISPERSED 0x40000000u     // It carries one wavelength.
#define RK_PATH_IN_PANE 0x80000000u       // It was refracted into a pane.

RK_INLINE int rk_bounces(const RkPath* path) { return path->state & RK_PATH_COUNT; }
RK_INLINE int rk_glass_bounces(const RkPath* path) {
  return (path->state >> RK_PATH_GLASS_SHIFT) & RK_PATH_COUNT;
}
/// The surfaces that it has met.
RK_INLINE int rk_path_depth(const RkPath* path) { return rk_bounces(path) + rk_glass_bounces(path); }

RK_INLINE RkSolidList rk_solids(const RkPath* path) {
  return RK_HAS_SOLIDS ? (RkSolidList)path->lower_solids << 32 | path->top_solids : 0;
}

RK_INLINE void rk_set_solids(RkPath* path, RkSolidList solids) {
  if (!RK_HAS_SOLIDS) return;
  path->top_solids = (uint)solids;
  path->lower_solids = (uint)(solids >> 32);
}

/// Notes how the path's new direction was chosen, and whose table chose the light there.
RK_INLINE void rk_set_sampling(RkPath* path, float density, uint cell) {
  path->density = density;
  path->cell = cell;
  path->travelled = 0.0f;
}

RK_INLINE void rk_count_event(RkPath* path, bool is_free) {
  path->state += is_free ? 1u << RK_PATH_GLASS_SHIFT : 1u;
}

/// Its etendue if photons could have come the way that it has since it last gathered them, and otherwise 0.
RK_INLINE float rk_caustic_etendue(const RkPath* path) {
  return RK_HAS_CAUSTICS && (path->state & RK_PATH_CAUSTIC) ? path->etendue : 0.0f;
}

RK_INLINE void rk_begin_caustic(RkPath* path, float etendue) {
  if (!RK_HAS_CAUSTICS) return;
  path->etendue = etendue;
  path->state &= ~RK_PATH_CAUSTIC;
}

RK_INLINE RkRay rk_path_ray(const RkPath* path) { return rk_ray(path->origin, path->direction, RK_FAR); }

RK_INLINE void rk_set_path_ray(RkPath* path, RkRay ray) {
  path->origin = ray.origin;
  path->direction = ray.direction;
}

RK_INLINE RkRay rk_ray_of_shadow(const RkShadow* shadow) {
  return rk_ray(shadow->origin, shadow->direction, shadow->reach);
}

/// What a shadow ray adds to its sum, where this share of each colour gets through. The shadow catcher takes
/// what all colours have alike, and the tint of coloured glass is added as light.
RK_INLINE float4 rk_passed_light(const RkScene* scene, const RkShadow* shadow, float3 transmittance) {
  float3 light = shadow->light * transmittance;
  if (!RK_HAS_BACKDROP) return rk_float4(light, 0.0f);
  const float alike = -rk_max3(-transmittance);
  if (RK_HAS_THIN_DIELECTRICS && shadow->caught > 0.0f && rk_max3(transmittance) > alike)
    light += rk_backdrop_behind(scene, shadow->origin) * (transmittance - rk_splat3(alike)) * shadow->caught;
  return rk_float4(light, shadow->caught * alike);
}

RK_INLINE void rk_set_shadow_ray(RkShadow* shadow, RkRay ray) {
  shadow->origin = ray.origin;
  shadow->direction = ray.direction;
  shadow->reach = ray.reach;
}
