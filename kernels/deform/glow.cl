// Keeps the lights of a glowing object's triangles where those triangles are.
#include <math/vectors.h>
#include <shared/scene_data.h>
#include <shared/tree.h>

/// `position_shift` leads from a vertex to its position, and may wrap around.
kernel void move_glow(uint count, global RkLight* lights, global const uint* links, uint first_link,
                      global const uint4* triangles, uint first_triangle, global const float4* positions,
                      uint position_shift, RkObject object) {
  const uint i = get_global_id(0);
  if (i >= count || links[first_link + i] == RK_NONE) return;
  RkTransform to_world;
  to_world.x = object.to_world[0];
  to_world.y = object.to_world[1];
  to_world.z = object.to_world[2];
  const uint4 corners = triangles[first_triangle + i];
  const float3 corner = rk_xyz(positions[corners.x + position_shift]);
  const float3 first = rk_transform_vector(to_world, rk_xyz(positions[corners.y + position_shift]) - corner);
  const float3 second = rk_transform_vector(to_world, rk_xyz(positions[corners.z + position_shift]) - corner);
  global RkLight* light = lights + links[first_link + i];
  // A triangle with no area has no normal either, and gives no light.
  light->place =
      rk_float4(rk_transform_point(to_world, corner), 0.5f * length(rk_exact_cross(first, second)));
  light->first = rk_float4(first, object.mirrored ? -1.0f : 1.0f);
  light->second = rk_float4(second, 0.0f);
}
