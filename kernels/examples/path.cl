// A path tracer with light sampling, under OpenCL or CUDA:  raykiln model.glb --kernel path.cl
// It gives the built-in tracer's picture, but leaves out: scattering and dispersion inside solids, solids
// within each other, motion blur, and the caustics of a sun, point or spot that has no size, which a window's
// light is too. On a film with alpha it leaves out the shadow catcher, and glass shows the environment and
// not the backdrop.
#include <raykiln.h>

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   int bounces) {  // = -1 [-1, 32] below 0, the scene's own
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
  RkHit hit = rk_camera_hit(&scene, ray);
  const float alpha = rk_is_hit(hit) || !rk_film_has_alpha(&scene) ? 1.0f : 0.0f;

  float3 color = rk_splat3(0.0f), weight = rk_splat3(1.0f);
  float density = 0.0f;  // With which the ray was chosen; 0 where no light sample could have found it.
  int bounces_left = bounces < 0 ? rk_scene_bounces(&scene) : bounces,
      free_left = rk_scene_glass_bounces(&scene);
  for (bool is_first = true;; is_first = false) {
    RkSurface surface;
    if (rk_is_hit(hit)) {
      surface = rk_surface(&scene, ray, hit);
      weight *= rk_absorption(&scene, &surface, hit.distance);
    }
    color += weight * (is_first ? rk_light_seen(&scene, ray, hit, &surface)
                                : rk_light_met(&scene, ray, hit, &surface, density));
    if (!rk_is_hit(hit)) break;
    const bool is_free = surface.transmission * (1.0f - surface.metallic) >= 0.5f && free_left-- > 0;
    if (!is_free && bounces_left-- <= 0) break;

    const RkBsdf bsdf = rk_bsdf(&scene, &surface, ray);
    color += weight * rk_direct_light(&scene, &surface, &bsdf, &random);
    const RkBsdfSample next = rk_sample_bsdf(&scene, &bsdf, &random);
    weight *= next.weight;
    density = next.density;

    // Russian roulette: dim paths mostly end here, and those that go on make up for them.
    const float chance = fmin(4.0f * rk_max3(weight), 1.0f);
    if (rk_random(&random) >= chance) break;
    weight /= chance;
    ray = rk_leave(&surface, next.direction, RK_FAR);
    hit = rk_closest_hit(&scene, ray);
  }
  rk_accumulate_alpha(&scene, frame, accumulator, color, alpha);
}
