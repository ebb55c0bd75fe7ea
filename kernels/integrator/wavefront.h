#pragma once

#include <integrator/camera_rays.h>
#include <integrator/film.h>
#include <integrator/queues.h>

// A batch's paths are numbered with a pixel's samples side by side, which keeps a warp's rays close.

RK_INLINE int2 rk_pixel_of_path(RkBatch batch, global const uint* listed, uint path) {
  return rk_image_pixel(batch, listed, batch.first_pixel + path / batch.samples);
}

RK_INLINE RkRandom rk_random_of_path(const RkScene* scene, RkBatch batch, int2 pixel, uint path) {
  return rk_pixel_random(scene, pixel, batch.first_sample + path % batch.samples);
}
