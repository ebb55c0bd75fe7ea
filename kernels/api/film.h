#pragma once

#include <geometry/scene.h>
#include <math/long_sums.h>
#include <math/random.h>

// Threads, pixels, and adding to the picture.

RK_INLINE int2 rk_pixel() { return make_int2((int)get_global_id(0), (int)get_global_id(1)); }

RK_INLINE bool rk_in_frame(const RkScene* scene, int2 pixel) {
  return pixel.x < scene->world.camera.width && pixel.y < scene->world.camera.height;
}

/// The random numbers of one sample of a thread that belongs to no pixel.
RK_INLINE RkRandom rk_thread_random(const RkScene* scene, uint thread, int sample) {
  return rk_random_start(~scene->world.seed, thread, (uint)sample);
}

#ifdef RK_HAS_LAUNCH

/// Counts a sample that is NaN or infinite, and makes it black unless it is to show.
RK_INLINE float4 rk_checked_sample(const RkScene* scene, float4 sample) {
  const float sum = sample.x + sample.y + sample.z + sample.w;
  if (fabs(sum) < RK_FAR) return sample;
  if (atomic_inc(scene->non_finite_counter) == 0xffffffffu) atomic_inc(scene->non_finite_counter + 1);
  const float shown = scene->launch.shows_non_finite ? fabs(sum) * RK_FAR : 0.0f;
  return make_float4(shown, shown, shown, 1.0f);
}

RK_INLINE uint rk_pixel_index(const RkScene* scene, int2 pixel) {
  return (uint)pixel.y * (uint)scene->world.camera.width + (uint)pixel.x;
}

/// Adds the rays that this thread has traced to those of `--stats`.
RK_INLINE void rk_report_rays(RkScene* scene) {
  rk_count_rays(scene, rk_pixel_index(scene, rk_pixel()), scene->rays);
  scene->rays = 0u;
}

/// Adds one sample of this thread's pixel, and writes the mean so far. It also reports the rays traced.
RK_INLINE void rk_accumulate(RkScene* scene, write_only image2d_t frame, global float4* accumulator,
                             float3 color) {
  global float4* sums = accumulator + rk_pixel_index(scene, rk_pixel());
  const float4 earlier = *sums,
               sum = rk_add_term4(earlier, rk_checked_sample(scene, rk_float4(color, 1.0f)), earlier.w);
  *sums = sum;
  write_imagef(frame, rk_pixel(), sum / sum.w);
  rk_report_rays(scene);
}

/// The same with premultiplied alpha. That takes the place of the count, so call it once in each sample.
RK_INLINE void rk_accumulate_alpha(RkScene* scene, write_only image2d_t frame, global float4* accumulator,
                                   float3 color, float alpha) {
  global float4* sums = accumulator + rk_pixel_index(scene, rk_pixel());
  const float earlier = (float)scene->launch.sample;
  const float4 sum = rk_add_term4(*sums, rk_checked_sample(scene, rk_float4(color, alpha)), earlier);
  *sums = sum;
  write_imagef(frame, rk_pixel(), sum / (earlier + 1.0f));
  rk_report_rays(scene);
}

/// Adds to any pixel of a buffer that has one float4 for each. Outside the picture it does nothing.
RK_INLINE void rk_splat(const RkScene* scene, global float4* buffer, int2 pixel, float3 color) {
  if (pixel.x < 0 || pixel.y < 0 || !rk_in_frame(scene, pixel)) return;
  const float4 term = rk_checked_sample(scene, rk_float4(color, 0.0f));
  global float* sums = (global float*)(buffer + rk_pixel_index(scene, pixel));
  rk_atomic_add(sums, term.x);
  rk_atomic_add(sums + 1, term.y);
  rk_atomic_add(sums + 2, term.z);
}

#endif
