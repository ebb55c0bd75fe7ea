// The normal in the world, on the side that the camera sees, from -1..1 to 0..1.
#include <raykiln.h>

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   int geometric) {  // = 0 [0, 1]
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  const RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
  const RkHit hit = rk_camera_hit(&scene, ray);
  float3 color = rk_splat3(0.0f);
  if (rk_is_hit(hit)) {
    const RkSurface surface = rk_surface(&scene, ray, hit);
    color = (geometric ? surface.geometric_normal : surface.normal) * 0.5f + rk_splat3(0.5f);
  }
  rk_accumulate(&scene, frame, accumulator, color);
}
