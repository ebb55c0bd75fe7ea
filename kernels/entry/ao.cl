// Ambient occlusion: the share of the sky that each point sees.
#include <raykiln.h>

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   float reach) {  // = 0.25 [0.01, 2]
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  const RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
  const RkHit hit = rk_camera_hit(&scene, ray);
  bool blocked = false;
  if (rk_is_hit(hit)) {
    const RkSurface surface = rk_surface(&scene, ray, hit);
    const float3 direction = rk_cosine_direction(surface.normal, rk_random2(&random));
    blocked = rk_occluded(&scene, rk_leave(&surface, direction, reach * rk_scene_radius(&scene)));
  }
  rk_accumulate(&scene, frame, accumulator, rk_splat3(blocked ? 0.0f : 1.0f));
}
