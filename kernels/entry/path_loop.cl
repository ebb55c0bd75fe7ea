// The path tracer as a plain loop, a pixel a thread. This is the schedule for CPUs.
#include <geometry/trace.h>
#include <integrator/film.h>
#include <integrator/padded_grid.h>
#include <integrator/path.h>

RK_NOINLINE RkHit trace_closest(RkScene* scene, RkRay ray, bool from_camera) {
  return rk_trace(scene, ray, from_camera ? RK_FROM_CAMERA : RK_CLOSEST);
}

RK_NOINLINE float3 trace_shadow(RkScene* scene, RkRay ray, bool passes_panes) {
  return rk_transparency(scene, ray, passes_panes);
}

// Kept apart from the kernel, whose body PoCL compiles several times over.
RK_NOINLINE float4 follow_path(RkScene* scene, RkCells cells, int2 pixel, uint sample) {
  const RkRandom random = rk_pixel_random(scene, pixel, sample);
  RkPath path = rk_begin_path(scene, pixel, random);
  float4 light = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  for (;;) {
    const RkStep step =
        rk_step(scene, cells, &path, trace_closest(scene, path.ray, path.state == 0u), random);
    light += step.light;
    if (step.has_shadow)
      light += rk_float4(step.shadow_light * trace_shadow(scene, step.shadow, step.passes_panes), 0.0f);
    if (!step.goes_on) return light;
  }
}

kernel void trace_paths(RK_SCENE, RK_CELLS, RkBatch batch, global const uint* listed,
                        global RkFilmPixel* film) {
  const uint id = rk_padded_id(batch.pixels);
  if (id >= batch.pixels) return;
  RkScene scene = RK_OPEN_SCENE;
  const RkCells cells = RK_OPEN_CELLS;
  const uint number = batch.first_pixel + id;
  const int2 pixel = rk_picture_pixel(batch, listed, number);
  RkFilmPixel sums = film[rk_film_index(batch, number)];
  for (uint i = 0; i < batch.samples; ++i)
    rk_add_sample(&sums, follow_path(&scene, cells, pixel, batch.first_sample + i));
  film[rk_film_index(batch, number)] = sums;
  rk_count_rays(&scene, get_group_id(0) * 8u, scene.rays);
}
