// Morphing, then skinning. src/scene/rig.h describes the arrays.
#include <deform/vertex.h>

#define RK_RIG                                                                                   \
  global const float *rest_points, global const uint *skin_starts, global const uint2 *skin,     \
      global const uint *shift_starts, global const float4 *shifts, global const float4 *joints, \
      global const float *weights

/// Adds each target's vector `which`: 0 for the position, 1 for the normal, and 2 for the tangent.
RK_INLINE float3 rk_morphed(float3 rest, int which, global const uint* starts, global const float4* shifts,
                            global const float* weights) {
  for (size_t i = starts[0]; i < starts[1]; ++i)
    rest += rk_xyz(shifts[3 * i + which]) * weights[((global const uint4*)shifts)[3 * i].w];
  return rest;
}

RK_INLINE RkTransform rk_blend_joints(global const uint* starts, global const uint2* skin,
                                      global const float4* joints) {
  const float diagonal = starts[0] == starts[1] ? 1.0f : 0.0f;
  RkTransform blend;
  blend.x = make_float4(diagonal, 0.0f, 0.0f, 0.0f);
  blend.y = make_float4(0.0f, diagonal, 0.0f, 0.0f);
  blend.z = make_float4(0.0f, 0.0f, diagonal, 0.0f);
  for (uint i = starts[0]; i < starts[1]; ++i) {
    global const float4* rows = joints + 3 * skin[i].x;
    const float weight = as_float(skin[i].y);
    blend.x += rows[0] * weight;
    blend.y += rows[1] * weight;
    blend.z += rows[2] * weight;
  }
  return blend;
}

/// The cage of a subdivision surface.
kernel void pose_points(uint count, RK_RIG, global float* points) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const float3 morphed = rk_morphed(rk_load_point(rest_points, i), 0, shift_starts + i, shifts, weights);
  rk_store_point(points, i, rk_transform_point(rk_blend_joints(skin_starts + i, skin, joints), morphed));
}

/// `rest_frames` has each vertex's normal and tangent, or zeros.
kernel void pose_vertices(uint count, RK_RIG, global const float4* rest_frames, global float4* positions,
                          uint first_position, global RkVertex* vertices, uint first_vertex) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const RkTransform blend = rk_blend_joints(skin_starts + i, skin, joints);
  const float3 morphed = rk_morphed(rk_load_point(rest_points, i), 0, shift_starts + i, shifts, weights);

  const float4 rest_tangent = rest_frames[2 * (size_t)i + 1];
  const float3 normal = rk_morphed(rk_xyz(rest_frames[2 * (size_t)i]), 1, shift_starts + i, shifts, weights);
  const float3 tangent = rk_morphed(rk_xyz(rest_tangent), 2, shift_starts + i, shifts, weights);
  // Cofactors turn a normal as the inverse transpose does, but for the sign.
  const float3 x = rk_xyz(blend.x), y = rk_xyz(blend.y), z = rk_xyz(blend.z);
  const float3 turned =
      make_float3(dot(cross(y, z), normal), dot(cross(z, x), normal), dot(cross(x, y), normal));
  const bool mirroring = dot(x, cross(y, z)) < 0.0f;
  rk_move_vertex(vertices + first_vertex + i, positions + first_position + i,
                 rk_transform_point(blend, morphed), rk_pack_direction(mirroring ? -turned : turned));
  if (rest_tangent.w != 0.0f)
    vertices[first_vertex + i].tangent =
        rk_pack_tangent(rk_transform_vector(blend, tangent), (rest_tangent.w < 0.0f) != mirroring);
}

/// Keeps the vertices as they are now, before the first pose.
kernel void keep_rest_vertices(uint count, global RkVertex* vertices, uint first_vertex,
                               global RkRestVertex* rest, uint first_rest) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  global RkVertex* vertex = vertices + first_vertex + i;
  rest[first_rest + i].position = vertex->position;
  rest[first_rest + i].normal = vertex->normal;
  vertex->rest = first_rest + i + 1u;
}
