#pragma once

#include <integrator/camera_rays.h>
#include <integrator/film.h>

// A batch's paths are numbered with a pixel's samples side by side, which keeps a warp's rays close.

RK_INLINE int2 rk_pixel_of_path(RkBatch batch, global const uint* listed, uint path) {
  return rk_picture_pixel(batch, listed, batch.first_pixel + path / batch.samples);
}

RK_INLINE RkRandom rk_random_of_path(const RkScene* scene, RkBatch batch, int2 pixel, uint path) {
  return rk_pixel_random(scene, pixel, batch.first_sample + path % batch.samples);
}

/// A place at the end of a queue for each lane that `wants` one, with one atomic a warp.
RK_INLINE uint rk_queue_push(global uint* size, bool wants) {
  const uint lanes = rk_ballot(wants);
  uint first = 0u;
  if (rk_lane() == 0 && lanes != 0u) first = atomic_add(size, (uint)popcount(lanes));
  return rk_broadcast(first, 0) + popcount(lanes & ((1u << rk_lane()) - 1u));
}
