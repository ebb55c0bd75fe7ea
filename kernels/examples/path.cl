// A path tracer with light sampling, under OpenCL or CUDA:  raykiln model.glb --kernel path.cl
#include <raykiln.h>

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   int bounces) {  // = 8 [0, 32]
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
  RkHit hit = rk_camera_hit(&scene, ray);

  float3 color = rk_splat3(0.0f), weight = rk_splat3(1.0f);
  float density = 0.0f;  // With which the ray was chosen; 0 where no light sample could have found it.
  for (int bounce = 0;; ++bounce) {
    RkSurface surface;
    if (rk_is_hit(hit)) surface = rk_surface(&scene, ray, hit);
    color += weight * rk_light_met(&scene, ray, hit, &surface, density);
    if (!rk_is_hit(hit) || bounce >= bounces) break;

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
  rk_accumulate(&scene, frame, accumulator, color);
}
