// The wavefront's first and last kernels, which work by pixel.
#include <geometry/trace.h>
#include <integrator/path_sums.h>
#include <integrator/trace_queue.h>
#include <integrator/wavefront.h>

/// Camera rays are coherent, so a ray a thread beats a queue. They are made again for shading, not stored.
kernel RK_TRACING_KERNEL void trace_camera(RK_SCENE, RkBatch batch, global const uint* listed,
                                           global float4* hits, global uint* hit_instances) {
  const uint path = get_global_id(0), paths = batch.pixels * batch.samples;
  if (path >= paths) return;
  RkScene scene = RK_OPEN_SCENE;
  if (path == 0) rk_count_rays(&scene, 0u, paths);
  const int2 pixel = rk_pixel_of_path(batch, listed, path);
  RkRandom random = rk_random_of_path(&scene, batch, pixel, path);
  rk_store_hit(rk_camera_hit(&scene, rk_camera_ray(&scene, pixel, &random)), path, hits, hit_instances);
}

/// Adds samples in the order of their indices, so that the sum does not depend on the batches.
kernel void add_to_film(RkBatch batch, int has_photons, RK_PATH_SUMS, global RkFilmPixel* film,
                        global float4* layers) {
  const uint number = get_global_id(0), paths = batch.pixels * batch.samples;
  if (number >= batch.pixels) return;
  const RkPathSums found = RK_OPEN_PATH_SUMS;
  const uint index = rk_film_index(batch, batch.first_pixel + number);
  RkFilmPixel pixel = film[index];
  for (uint path = number * batch.samples; path < (number + 1u) * batch.samples; ++path) {
    const float2 backdrop = RK_HAS_BACKDROP ? backdrop_sums[path] : make_float2(0.0f, 0.0f);
    const RkSample sample = {has_photons ? sums[path] + sums[paths + path] : sums[path], backdrop.x,
                             backdrop.y};
    for (int layer = 0; layer < RK_LAYERS && rk_is_sound(sample); ++layer) {
      float4 light = *rk_layer_sum(found, path, layer);
      if (has_photons) light += *rk_layer_sum(found, paths + path, layer);
      rk_add_to_layer(layers, index, layer, rk_xyz(light), pixel.samples);
    }
    rk_add_sample(&pixel, sample);
  }
  film[index] = pixel;
}
