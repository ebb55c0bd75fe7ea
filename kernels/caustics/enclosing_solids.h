#pragma once

#include <geometry/trace.h>
#include <light/light.h>
#include <medium/solids.h>

// The solids that a photon starts in: a lamp may lie in a pool, or in a glass inside that.

#define RK_MAX_PROBE_HITS 64
/// In place of a light's RkSolidList, where it lies partly in a solid.
#define RK_SOLIDS_VARY (~(RkSolidList)0)

/// Those that a ray from the point leaves without having entered. It goes up, since a sea has only a top.
RK_KERNEL_BODY RkSolidList rk_solids_around(RkScene* scene, float3 point) {
  // Not quite vertical, so that it meets no edge of a regular mesh.
  RkRay ray = rk_ray(point, make_float3(1.2345678e-4f, 1.0f, 0.7654321e-4f), RK_FAR);
  RkSolidList around = 0, entered = 0;
  for (int i = 0; i < RK_MAX_PROBE_HITS; ++i) {
    const RkHit hit = rk_closest_hit(scene, ray);
    if (!rk_is_hit(hit)) break;
    RkSurface surface;
    const RkTriangle triangle = rk_load_triangle(scene, hit.primitive);
    rk_set_up_geometry(scene, ray, hit, triangle, &surface);
    ray.origin = surface.position +
                 surface.geometric_normal * (surface.from_behind ? surface.ray_offset : -surface.ray_offset);
    global const RkMaterial* material =
        scene->materials + rk_slot(scene, triangle.slot, hit.instance)->material;
    const uint solid = material->solid;
    if (solid == 0u || (material->flags & RK_MATERIAL_OPEN)) continue;
    if (!surface.from_behind)
      entered = rk_with_solid(hit.in_contact ? entered >> RK_RANK_BITS : entered, solid);
    else if (rk_without_solid(entered, solid) != entered)
      entered = rk_without_solid(entered, solid);
    else
      around = rk_with_solid(around, solid);
  }
  return around;
}

/// Tries points near its corners, and on both of its sides.
RK_INLINE RkSolidList rk_solids_around_light(RkScene* scene, RkLight light) {
  RkSolidList solids = 0;
  for (int i = 0; i < (light.kind == RK_LIGHT_SUN ? 0 : 5); ++i) {
    const float2 u =
        i == 4 ? make_float2(0.5f, 0.5f) : make_float2(i & 1 ? 0.99f : 0.01f, i & 2 ? 0.99f : 0.01f);
    const RkSolidList found = rk_solids_around(scene, rk_sample_emitter(scene, light, u, u.x).position);
    if (i > 0 && found != solids) return RK_SOLIDS_VARY;
    solids = found;
  }
  return solids;
}
