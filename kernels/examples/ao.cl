// Ambient occlusion on any model, under OpenCL or CUDA:  raykiln model.glb --kernel ao.cl
#include <raykiln.h>

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   float reach,      // = 0.5 [0.01, 2] log, as a share of the scene's radius
                   float4 shadow) {  // = (0.02, 0.02, 0.05, 1) color
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  const RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
  const RkHit hit = rk_camera_hit(&scene, ray);
  float3 color = rk_splat3(1.0f);
  if (rk_is_hit(hit)) {
    const RkSurface surface = rk_surface(&scene, ray, hit);
    const float3 direction = rk_cosine_direction(surface.normal, rk_random2(&random));
    if (rk_occluded(&scene, rk_leave(&surface, direction, reach * rk_scene_radius(&scene))))
      color = rk_xyz(shadow);
  }
  rk_accumulate(&scene, frame, accumulator, color);
}
