// The layers of a tile, for compositing.
#include <raykiln.h>

/// `values` holds eight planes: albedo, object, normal and depth. The background is 0 in all.
kernel void trace_aovs(RK_SCENE, global float* values, int2 corner, int2 size, int samples) {
  RkScene scene = RK_OPEN_SCENE;
  const int2 within = rk_pixel(), pixel = make_int2(corner.x + within.x, corner.y + within.y);
  if (within.x >= size.x || within.y >= size.y) return;
  float3 albedo = rk_splat3(0.0f), normal = rk_splat3(0.0f);
  float object = 0.0f, depth = 0.0f;
  // The last ray goes through the centre. One loop keeps one copy of the traversal to compile.
  for (int sample = 0; sample <= samples; ++sample) {
    RkRandom random = rk_pixel_random(&scene, pixel, sample);
    const RkRay ray = sample < samples
                          ? rk_camera_ray(&scene, pixel, &random)
                          : rk_ray_through(&scene, make_float2((float)pixel.x + 0.5f, (float)pixel.y + 0.5f));
    const RkHit hit = rk_camera_hit(&scene, ray);
    if (!rk_is_hit(hit)) continue;
    const RkSurface surface = rk_surface(&scene, ray, hit);
    if (sample < samples) {
      albedo += surface.base_color / (float)samples;
      normal += surface.normal;
    } else {
      object = (float)(surface.object + 1u);
      depth = hit.distance * rk_depth_per_distance(&scene.world.camera, ray.direction);
    }
  }
  if (dot(normal, normal) > 0.0f) normal = rk_normalize(normal);
  const float found[8] = {albedo.x, albedo.y, albedo.z, object, normal.x, normal.y, normal.z, depth};
  for (int i = 0; i < 8; ++i) values[((size_t)i * size.y + within.y) * size.x + within.x] = found[i];
}
