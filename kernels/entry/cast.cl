// The closest hits of rays that a program gives as arrays.
#include <geometry/trace.h>
#include <math/rows.h>
#include <shading/surface.h>
#include <shared/cast_data.h>

#define RK_FIELD_PARAMETER(name, type, channels) , global type* name##_field
#define RK_FIELD_BIT(name, type, channels) name##_bit,
enum { RK_HIT_FIELDS(RK_FIELD_BIT) };
#define RK_WANTS(name) (wanted >> name##_bit & 1u)

/// A step is 1, or 0 for an array of one row that serves all rays. `range` has the least and the greatest
/// distance.
kernel RK_BLOCK(128, 8) void cast(RK_SCENE, global const float* origins, global const float* directions,
                                  int2 steps, float2 range, uint rays,
                                  uint wanted RK_HIT_FIELDS(RK_FIELD_PARAMETER)) {
  RkScene scene = RK_OPEN_SCENE;
  const size_t at = get_global_id(0);
  if (at >= rays) return;
  const float3 direction = rk_normalize_scaled(rk_load3(directions, at * steps.y));
  const float3 start = rk_load3(origins, at * steps.x) - rk_float3(scene.world.origin);
  const RkRay ray = rk_ray(start + direction * range.x, direction, range.y - range.x);
  RkHit hit;
  hit.primitive = RK_NONE;
  if (dot(direction, direction) > 0.5f) hit = rk_closest_hit(&scene, ray);

  float distance = as_float(0x7f800000u);
  int object = 0, material = 0, index = -1;
  float3 position = rk_splat3(0.0f), normal = rk_splat3(0.0f);
  float2 barycentrics = make_float2(0.0f, 0.0f), uv = make_float2(0.0f, 0.0f);
  if (rk_is_hit(hit)) {
    const RkTriangle triangle = rk_load_triangle(&scene, hit.primitive);
    global const RkSlot* slot = rk_slot(&scene, triangle.slot, hit.instance);
    global const RkObject* placed = scene.objects + slot->object;
    distance = hit.distance + range.x;
    object = (int)slot->object + 1;
    material = (int)slot->material + 1;
    index = (int)(hit.primitive - placed->first_triangle);
    // Merging a mirrored mesh swaps two corners of each triangle.
    barycentrics =
        placed->mirrored && !placed->is_instance ? make_float2(hit.v, hit.u) : make_float2(hit.u, hit.v);
    if (RK_WANTS(position) || RK_WANTS(normal)) {
      RkSurface surface;
      rk_set_up_geometry(&scene, ray, hit, triangle, &surface);
      position = surface.position + rk_float3(scene.world.origin);
      normal = surface.geometric_normal;
    }
    if (RK_WANTS(uv)) {
      const float4 uvs = rk_interpolate_attributes(&scene, triangle, slot->object, hit.u, hit.v).uvs;
      uv = make_float2(uvs.x, uvs.y);
    }
  }
  if (RK_WANTS(distance)) distance_field[at] = distance;
  if (RK_WANTS(object)) object_field[at] = object;
  if (RK_WANTS(triangle)) triangle_field[at] = index;
  if (RK_WANTS(material)) material_field[at] = material;
  if (RK_WANTS(position)) rk_store3(position_field, at, position);
  if (RK_WANTS(normal)) rk_store3(normal_field, at, normal);
  if (RK_WANTS(barycentrics)) rk_store2(barycentrics_field, at, barycentrics);
  if (RK_WANTS(uv)) rk_store2(uv_field, at, uv);
}
