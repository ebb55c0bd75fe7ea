#pragma once

#include <bsdf/dispersion.h>
#include <bsdf/lobe.h>
#include <bsdf/thin_dielectric.h>
#include <integrator/camera_rays.h>
#include <integrator/path_state.h>
#include <shading/surface.h>

// What a path does at the faces of glass, and at faces that are not there for it.

RK_INLINE bool rk_is_glass(const RkSurface* surface) {
  return surface->transmission * (1.0f - surface->metallic) >= 0.5f;
}

/// Whether a rough lobe of this surface still gives an image.
RK_INLINE bool rk_keeps_view(const RkSurface* surface) {
  return rk_is_glass(surface) || (surface->metallic > 0.5f && surface->roughness <= RK_MIRROR_ROUGHNESS);
}

/// Whether photons go on through its rough lobes too. On other surfaces they follow only the perfect ones.
RK_INLINE bool rk_is_caster(const RkSurface* surface) {
  const float diffuse = (1.0f - surface->metallic) * (1.0f - surface->transmission);
  return diffuse < 0.1f &&
         surface->roughness <= (rk_is_glass(surface) ? RK_CAUSTIC_GLASS_ROUGHNESS : RK_MIRROR_ROUGHNESS);
}

/// Whether a shadow ray would have gone the way of this sample.
RK_INLINE bool rk_goes_straight(const RkSurface* surface, RkBsdfSample sample) {
  return RK_HAS_THIN_DIELECTRICS && sample.transmitted && sample.density == 0.0f &&
         (surface->flags & RK_MATERIAL_THIN_DIELECTRIC);
}

/// `beyond` has the solids on the surface's far side.
RK_INLINE void rk_cross_surface(RkPath* path, const RkSurface* surface, bool transmitted,
                                RkSolidList beyond) {
  if (!RK_HAS_SOLIDS || !transmitted) return;
  rk_set_solids(path, beyond);
  const bool enters_pane = surface->slot_kind == RK_SLOT_PANE && !surface->from_behind;
  path->state = (path->state & ~RK_PATH_IN_PANE) | (enters_pane ? RK_PATH_IN_PANE : 0u);
}

/// The eye does not see the backs of single-sided faces, and light does not meet outline shells.
RK_INLINE bool rk_is_absent(const RkPath* path, const RkSurface* surface) {
  if (path->state & RK_PATH_DIFFUSED) return RK_HAS_THIN_DIELECTRICS && surface->slot_kind == RK_SLOT_OUTLINE;
  return surface->from_behind && (surface->flags & RK_MATERIAL_CULLED);
}

/// Whether the path takes this surface as shadow rays do. The eye sees a pane refract.
RK_INLINE bool rk_meets_pane(const RkPath* path, const RkSurface* surface, RkHit hit) {
  return RK_HAS_THIN_DIELECTRICS && RK_HAS_SOLIDS && surface->slot_kind == RK_SLOT_PANE &&
         !(RK_HAS_PROJECTIONS && (surface->flags & RK_MATERIAL_PRINTED)) &&
         (path->state & (RK_PATH_NON_SPECULAR | RK_PATH_IN_PANE)) == RK_PATH_NON_SPECULAR &&
         !(hit.in_contact && rk_solids(path) != 0);
}

/// The path goes on in its direction. If a shadow ray would have done so too, the light that was sampled at
/// the last bounce still counts against what the path finds. If not, no photon comes this way either.
RK_INLINE void rk_pass_through(RkPath* path, const RkSurface* surface, float distance,
                               bool as_shadow_rays_do) {
  path->origin = surface->position - surface->geometric_normal * surface->ray_offset;
  if (RK_HAS_THIN_DIELECTRICS && as_shadow_rays_do) {
    path->travelled += distance;
  } else {
    rk_set_sampling(path, 0.0f, RK_NONE);
    rk_begin_caustic(path, 0.0f);
  }
}

/// A pane's front stands for both of its faces. Returns whether the path goes through.
RK_INLINE bool rk_crosses_pane(const RkScene* scene, RkPath* path, const RkSurface* surface, float u) {
  if (surface->from_behind) return true;
  const RkSheetResponse pane =
      rk_pane_response(scene, scene->materials + surface->material, surface->base_color,
                       surface->pane_thickness, fabs(dot(path->direction, surface->geometric_normal)));
  if (u >= pane.reflectance) {
    path->throughput *= pane.transmittance * (1.0f / (1.0f - pane.reflectance));
    return true;
  }
  path->origin = surface->position + surface->geometric_normal * surface->ray_offset;
  path->direction = rk_reflect(path->direction, surface->geometric_normal);
  rk_set_sampling(path, 0.0f, RK_NONE);
  if (RK_HAS_CAUSTICS) path->state |= RK_PATH_CAUSTIC;
  if (RK_HAS_BACKDROP) path->state |= RK_PATH_REFLECTED;
  return false;
}

/// A picture that touches its glass is met from inside the pane. It is lit as if air lay between them.
RK_INLINE void rk_leave_pane(const RkScene* scene, RkPath* path) {
  const RkSolidList inside = rk_solids(path), outside = inside >> RK_RANK_BITS;
  const float ior = scene->solids[rk_top_solid(inside)].ior / scene->solids[rk_top_solid(outside)].ior;
  path->throughput *= rk_square(ior) * (1.0f - rk_ior_to_f0(ior));
  rk_set_solids(path, outside);
  path->state &= ~RK_PATH_IN_PANE;
}

/// The first dispersive boundary narrows the path to one wavelength, which later ones find again.
RK_INLINE float rk_path_ior(RkPath* path, float ior, float dispersion, RkRandom random) {
  if (!RK_HAS_MEDIA || dispersion <= 0.0f) return ior;
  random.dimension = RK_CAMERA_DIMENSIONS;
  const float wavelength = rk_random(&random);
  if (!(path->state & RK_PATH_DISPERSED)) path->throughput *= rk_wavelength_color(wavelength);
  path->state |= RK_PATH_DISPERSED;
  return rk_dispersed_ior(ior, dispersion, wavelength);
}

/// Makes the surface's index relative to what lies outside it, and returns the solids on its far side.
RK_INLINE RkSolidList rk_meet_solid(const RkScene* scene, RkPath* path, RkSurface* surface, RkHit hit,
                                    RkRandom random) {
  const RkSolidList inside = rk_solids(path);
  if (!RK_HAS_SOLIDS || !rk_transmits(surface) || (surface->flags & RK_MATERIAL_THIN)) return inside;
  const uint solid = scene->materials[surface->material].solid;
  RkBoundary boundary = rk_boundary(inside, solid, surface->from_behind, hit.in_contact);
  if (surface->flags & RK_MATERIAL_OPEN) {
    boundary.near_solid = surface->from_behind ? solid : rk_top_solid(inside);
    boundary.far_solid = surface->from_behind ? rk_top_solid(inside) : solid;
    boundary.beyond = inside;
  } else if (hit.in_contact && !surface->from_behind) {
    surface->base_color *= rk_float3(scene->solids[rk_top_solid(inside)].base_color);
  }
  if (boundary.near_solid == boundary.far_solid) {
    surface->ior = 1.0f;
    surface->clearcoat = surface->iridescence = 0.0f;
    return boundary.beyond;
  }
  global const RkSolid *from = scene->solids + boundary.near_solid, *to = scene->solids + boundary.far_solid;
  const float ratio = rk_path_ior(path, to->ior, to->dispersion, random) /
                      rk_path_ior(path, from->ior, from->dispersion, random);
  surface->ior = surface->from_behind ? 1.0f / ratio : ratio;
  return boundary.beyond;
}
