// A light tracer: paths start at the lights, and each of their points is joined to the camera.
//   raykiln scenes/cornell-box.toml --kernel light-tracer.cl
// No such path ends in a perfect mirror or clear glass, so those are black. Their caustics come easily.
#include <raykiln.h>

// @pass { threads = 262144 }
kernel void trace_light(RK_SCENE, int sample, uint rk_threads,
                        global float4* splats) {  // = { bytes_per_pixel = 16 }
  RkScene scene = RK_OPEN_SCENE;
  if (get_global_id(0) >= rk_threads) return;
  RkRandom random = rk_thread_random(&scene, get_global_id(0), sample);
  const RkLightRay light = rk_emit_light(&scene, &random);
  RkRay ray = light.ray;
  float3 flux = rk_splat3(0.0f), kept = rk_splat3(1.0f);
  for (int bounce = 0; bounce < rk_scene_bounces(&scene); ++bounce) {
    const RkHit hit = rk_closest_hit(&scene, ray);
    if (!rk_is_hit(hit)) break;
    if (bounce == 0) flux = rk_flux_at(light, hit.distance) / (float)rk_threads;
    const RkSurface surface = rk_surface(&scene, ray, hit);
    kept *= rk_absorption(&scene, &surface, hit.distance);

    const RkCameraSample eye = rk_sample_camera(&scene, surface.position, &random);
    const float3 seen = flux * kept * eye.weight * rk_scatter_flux(&scene, &surface, ray, eye.direction);
    if (rk_max3(seen) > 0.0f && !rk_occluded(&scene, rk_leave(&surface, eye.direction, eye.distance)))
      rk_splat(&scene, splats, eye.pixel, seen);

    const RkBsdf bsdf = rk_bsdf(&scene, &surface, ray);
    const RkBsdfSample next = rk_sample_bsdf(&scene, &bsdf, &random);
    const bool is_rough = next.density > 0.0f && rk_max3(next.weight) > 0.0f;
    kept *= is_rough ? rk_scatter_flux(&scene, &surface, ray, next.direction) / next.density : next.weight;
    const float chance = fmin(4.0f * rk_max3(kept), 1.0f);
    if (rk_random(&random) >= chance) break;
    kept /= chance;
    ray = rk_leave(&surface, next.direction, RK_FAR);
  }
  rk_report_rays(&scene);
}

// @pass: adds the lights that the camera sees itself, and clears the splats for the next sample.
kernel void gather(write_only image2d_t frame, global float4* accumulator, int sample, int width, RK_SCENE,
                   global float4* splats) {
  RkScene scene = RK_OPEN_SCENE;
  const int2 pixel = rk_pixel();
  if (!rk_in_frame(&scene, pixel)) return;
  RkRandom random = rk_pixel_random(&scene, pixel, sample);
  const RkRay ray = rk_camera_ray(&scene, pixel, &random);
  const RkHit hit = rk_camera_hit(&scene, ray);
  RkSurface surface;
  if (rk_is_hit(hit)) surface = rk_surface(&scene, ray, hit);
  global float4* own = splats + (pixel.y * width + pixel.x);
  rk_accumulate(&scene, frame, accumulator, rk_xyz(*own) + rk_light_seen(&scene, ray, hit, &surface));
  *own = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
}
