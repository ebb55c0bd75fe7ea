// Keeps the lights of an emissive object's triangles where those triangles are.
#include <math/vectors.h>
#include <shared/scene_data.h>

kernel void move_emitters(uint count, global RkLight* lights, global const uint* links, uint first_link,
                          global const RkTriangle* triangles, global const RkVertex* vertices,
                          RkObject object) {
  const uint i = get_global_id(0);
  if (i >= count || links[first_link + i] == RK_NONE) return;
  const RkTransform to_world = {object.to_world[0], object.to_world[1], object.to_world[2]};
  const RkTriangle triangle = triangles[object.first_triangle + i];
  const float3 corner = rk_float3(vertices[triangle.a].position);
  const float3 first = rk_transform_vector(to_world, rk_float3(vertices[triangle.b].position) - corner);
  const float3 second = rk_transform_vector(to_world, rk_float3(vertices[triangle.c].position) - corner);
  global RkTriangleLight* light = &lights[links[first_link + i]].as.triangle;
  // A triangle with no area has no normal either, and gives no light.
  const RkPatch patch = {rk_pack3(rk_transform_point(to_world, corner)),
                         0.5f * length(rk_exact_cross(first, second)), rk_pack3(first), rk_pack3(second)};
  light->patch = patch;
  light->object = (light->object & ~RK_TURNED_OVER) | (object.mirrored ? RK_TURNED_OVER : 0u);
}
