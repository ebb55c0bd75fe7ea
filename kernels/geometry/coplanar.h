#pragma once

#include <geometry/intersect.h>

// Which of two faces in one plane a ray hits. Rounding alone would choose at random.

/// Two distances count as equal within so many units in the last place: 1.5 to 3 parts in 100,000.
#define RK_TIE_ULPS 256

// A face is the index of a triangle's record, with these bits.
#define RK_FACE_BACK 0x80000000u     // The ray meets its back.
#define RK_FACE_CONTACT 0x40000000u  // A face that looks the other way lies at the same distance.

/// In the world, and of length 1.
RK_INLINE float3 rk_leaf_normal(const RkScene* scene, RkRecord corners, uint instance) {
  float3 normal = cross(rk_xyz(corners.y - corners.x), rk_xyz(corners.z - corners.x));
  if (rk_is_instance(instance))
    normal = rk_transform_transposed(rk_load_transform(scene->objects[instance].to_object), normal);
  return rk_normalize_scaled(normal);
}

RK_INLINE global const RkSlot* rk_slot_of_leaf(const RkScene* scene, RkRecord corners, uint instance) {
  return rk_slot(scene, rk_leaf_slot(corners) & ~RK_SLOT_CUTOUT, instance);
}

/// Of two faces in one plane, the ray hits the one with the higher layer: a front before a back, a material
/// that can be seen through before an opaque one, and a small object before a large one.
RK_INLINE uint rk_coplanar_layer(const RkScene* scene, RkRecord corners, uint instance, uint face) {
  const uint smallness = ~as_uint(rk_slot_of_leaf(scene, corners, instance)->object_size) >> 1 & 0x3fffffffu;
  return (~face & RK_FACE_BACK) | (rk_leaf_slot(corners) & RK_SLOT_CUTOUT) >> 1 | smallness;
}
