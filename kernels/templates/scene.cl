// raykiln runs this for each sample of each pixel, and reloads it whenever you save. Its parameters are in
// the Kernel tab.
#include <raykiln.h>

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   float ambient) {  // = 0.1 [0, 1]
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  const RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
  const RkHit hit = rk_camera_hit(&scene, ray);

  float3 color = rk_environment(&scene, ray.direction);
  if (rk_is_hit(hit)) {
    const RkSurface surface = rk_surface(&scene, ray, hit);
    const RkBsdf bsdf = rk_bsdf(&scene, &surface, ray);
    const RkLightSample light = rk_sample_light(&scene, surface.position, &random);
    color = surface.emission + surface.base_color * ambient;
    if (!rk_occluded(&scene, rk_shadow_ray(&surface, light)))
      color += rk_evaluate_bsdf(&scene, &bsdf, light.direction).value * light.weight;
  }
  rk_accumulate(&scene, frame, accumulator, color);
}
