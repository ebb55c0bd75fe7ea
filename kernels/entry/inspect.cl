// What the ray through a pixel's centre meets first.
#include <raykiln.h>
#include <shared/denoise_data.h>

/// `marks` has a flag for each object or, with `selects_materials`, for each material.
kernel void inspect(RK_SCENE, write_only image2d_t frame, int what, int first_row, int end_row,
                    global const uint* mask, int selects_materials) {
  RkScene scene = RK_OPEN_SCENE;
  const int x = get_global_id(0), y = first_row + get_global_id(1);
  if (x >= scene.world.camera.width || y >= end_row) return;
  const RkRay ray = rk_ray_through(&scene, make_float2((float)x + 0.5f, (float)y + 0.5f));
  const RkHit hit = rk_camera_hit(&scene, ray);
  float3 value = rk_splat3(0.0f);
  if (rk_is_hit(hit)) {
    const RkSurface surface = rk_surface(&scene, ray, hit);
    if (what == RK_SHOW_ALBEDO) value = surface.base_color;
    if (what == RK_SHOW_NORMAL) value = surface.normal;
    if (what == RK_SHOW_DEPTH)
      value = rk_splat3(hit.distance * rk_depth_per_distance(&scene.world.camera, ray.direction));
    if (what == RK_SHOW_SELECTION)
      value = rk_splat3((float)mask[selects_materials ? surface.material : surface.object]);
  }
  write_imagef(frame, make_int2(x, y), rk_float4(value, rk_is_hit(hit) ? 1.0f : 0.0f));
}

/// `place` runs from 0 to 1 across the image and down it.
kernel void pick(RK_SCENE, float2 place, global RkPick* result) {
  RkScene scene = RK_OPEN_SCENE;
  const RkRay ray = rk_ray_through(&scene, make_float2(place.x * (float)scene.world.camera.width,
                                                       place.y * (float)scene.world.camera.height));
  const RkHit hit = rk_camera_hit(&scene, ray);
  result->object = result->material = RK_NONE;
  result->depth = 0.0f;
  if (!rk_is_hit(hit)) return;
  const RkSurface surface = rk_surface(&scene, ray, hit);
  result->position = rk_pack3(surface.position);
  result->normal = rk_pack3(surface.normal);
  result->rest_position = result->position;
  result->rest_normal = result->normal;
  const RkTriangle triangle = rk_load_triangle(&scene, hit.primitive);
  if (scene.vertices[triangle.a].rest > 0u) {
    RkVertexAttributes rest;
    rk_locate_in_mesh(&scene, triangle, surface.object, hit.u, hit.v, &rest);
    global const RkObject* object = scene.objects + surface.object;
    const float3 normal = rk_transform_transposed(rk_load_transform(object->to_object), rest.normal);
    result->rest_position = rk_pack3(rk_transform_point(rk_load_transform(object->to_world), rest.point));
    result->rest_normal = rk_pack3(rk_normalize_scaled(surface.from_behind ? -normal : normal));
  }
  result->object = surface.object;
  result->material = surface.material;
  result->depth = hit.distance * rk_depth_per_distance(&scene.world.camera, ray.direction);
}
