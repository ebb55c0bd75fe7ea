// Simplified paths that find out where the light comes from. They take every surface as diffuse, mirror or
// clear.
#include <geometry/trace.h>
#include <integrator/camera_rays.h>
#include <integrator/light_training.h>
#include <integrator/padded_grid.h>
#include <light/emission.h>

RK_INLINE void try_one_light(RkScene* scene, const RkSurface* surface, global uint* tally, RkRandom* random) {
  const float2 u = rk_random2(random), choices = rk_random2(random);
  const int groups = (int)scene->world.light_groups;
  float pick = choices.x;
  const int entry = choices.y < rk_table_share(scene) ? rk_pick_entry(scene, scene->light_cdfs, &pick, 0.0f)
                                                      : min((int)(pick * (float)groups), groups - 1);
  const RkLightSample light =
      rk_sample_entry(scene, entry, surface->position, u, rk_random_independent(random, 0u));
  const float cosine = dot(light.direction, surface->normal);
  float seen = fmax(cosine, 0.0f) * rk_luminance(light.weight) / RK_PI;
  if (seen > 0.0f) seen *= rk_max3(rk_trace_transmittance(scene, rk_shadow_ray(surface, light)));
  if (entry < groups)
    rk_tally_group(tally, entry, seen);
  else if (seen > 0.0f)
    rk_tally_sky(scene, tally, light.direction, cosine);
}

#if RK_GPU && !defined(__CUDACC__)
// With thin glass in the scene, NVIDIA's OpenCL compiler never finishes unless the path is inlined.
#define PATH_FUNCTION RK_INLINE
#else
#define PATH_FUNCTION RK_NOINLINE
#endif

/// With no `nodes` it writes the points that it visits to `found`, and otherwise adds to the tallies there.
PATH_FUNCTION void trace_training_path(RkScene* scene, uint path, global const RkCellNode* nodes,
                                       global uint* found) {
  global RkTrainingPoint* points = (global RkTrainingPoint*)found + (nodes ? 0u : path * RK_TRAINING_POINTS);
  for (int i = 0; !nodes && i < RK_TRAINING_POINTS; ++i) points[i].is_visited = 0u;
  RkRandom random = rk_random_start(scene->world.seed, RK_NONE, path);
  RkRay ray = rk_ray_through(scene, rk_random2(&random) * make_float2((float)scene->world.camera.width,
                                                                      (float)scene->world.camera.height));
  global uint* tally = 0;  // Of the last visit, while the ray still goes the way that it left.
  float cosine = 0.0f;
  for (int step = 0, visits = 0; step < 3 * RK_TRAINING_POINTS; ++step) {
    const RkHit hit = rk_trace(scene, ray, visits == 0 ? RK_FROM_CAMERA : RK_CLOSEST);
    if (!rk_is_hit(hit)) {
      if (tally && rk_sky_is_lit(scene)) rk_tally_sky(scene, tally, ray.direction, cosine);
      return;
    }
    const RkSurface surface = rk_surface(scene, ray, hit);
    if (!(surface.flags & RK_MATERIAL_THIN_DIELECTRIC) && surface.slot_kind == RK_SLOT_PLAIN) tally = 0;
    float3 direction = ray.direction;
    if (surface.slot_kind == RK_SLOT_OUTLINE && visits > 0) {
      ray.origin = surface.position - surface.geometric_normal * surface.ray_offset;
      continue;
    }
    if (surface.metallic > 0.5f && surface.roughness < 0.05f) {
      direction = rk_reflect(direction, surface.normal);
    } else if (!rk_transmits(&surface)) {
      const float survival = clamp(sqrt(rk_max3(surface.base_color)), 0.3f, 0.7f);
      if (visits == min(RK_TRAINING_POINTS, scene->world.bounces) ||
          (visits > 0 && rk_random(&random) > survival))
        return;
      if (nodes) {
        tally = found +
                rk_find_cell(nodes, surface.position, surface.geometric_normal) * RK_TALLY_SIZE(scene->world);
        atomic_add(tally, 1u);
        try_one_light(scene, &surface, tally, &random);
      } else {
        const RkTrainingPoint point = {rk_pack3(surface.position), 1u, rk_pack3(surface.geometric_normal)};
        points[visits] = point;
      }
      ++visits;
      direction = rk_cosine_direction(surface.normal, rk_random2(&random));
      cosine = dot(direction, surface.normal);
    }
    ray = rk_leave(&surface, direction, RK_FAR);
  }
}

kernel void trace_training_paths(RK_SCENE, uint first_path, uint paths, int has_cells,
                                 global const RkCellNode* nodes, global uint* found) {
  RkScene scene = RK_OPEN_SCENE;
  const uint id = rk_padded_id(paths);
  if (id < paths) trace_training_path(&scene, first_path + id, has_cells ? nodes : 0, found);
}

kernel void write_tables(RK_SCENE, uint cells, global const uint* tallies, global const float2* sky_bins,
                         global float* tables) {
  const RkScene scene = RK_OPEN_SCENE;
  const uint cell = rk_padded_id(cells);
  if (cell < cells)
    rk_write_table(&scene, tallies + cell * RK_TALLY_SIZE(scene.world), sky_bins,
                   tables + cell * scene.world.light_table_size);
}
