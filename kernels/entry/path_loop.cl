// The path tracer's schedule for CPUs. A thread keeps a bundle of paths going, each in a lane. A lane takes
// all of one pixel's samples in order, so the sums do not depend on who traces what.
#include <geometry/bundle.h>
#include <integrator/film.h>
#include <integrator/path.h>
#include <shading/prefetch.h>

#ifdef RK_SHORT_LOOPS
#define ONE_TAKE 1
#else
#define ONE_TAKE 0
#endif
#define PIXELS_PER_TAKE (ONE_TAKE ? 1u : 32u)

typedef struct {
  RkPath path;
  RkRandom random;
  RkSample sample;
  float3 layers[RK_LAYER_SLOTS];
  int2 pixel;
  uint film_index, samples;
  bool goes_on;
} Lane;

/// The batch's pixels, and those among them that this thread has taken but not begun.
typedef struct {
  RkBatch batch;
  global const uint* listed;
  global uint* taken;
  uint next, end;
} Pixels;

RK_INLINE void begin_sample(const RkScene* scene, const Pixels* pixels, Lane* lane) {
  lane->random = rk_pixel_random(scene, lane->pixel, pixels->batch.first_sample + lane->samples++);
  lane->path = rk_begin_path(scene, 0u, lane->pixel, lane->random);
  lane->sample.light = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  lane->sample.clear = lane->sample.unshadowed = 0.0f;
  for (int layer = 0; layer < RK_LAYERS; ++layer) lane->layers[layer] = rk_splat3(0.0f);
}

/// Returns whether there was one left.
RK_INLINE bool take_pixel(Pixels* pixels, Lane* lane) {
  if (pixels->next == pixels->end) {
    if (ONE_TAKE && pixels->end > 0u) return false;
    pixels->next = atomic_add(pixels->taken, PIXELS_PER_TAKE);
    pixels->end = pixels->next + PIXELS_PER_TAKE;
  }
  if (pixels->next >= pixels->batch.pixels) return false;
  const uint number = pixels->batch.first_pixel + pixels->next++;
  lane->pixel = rk_image_pixel(pixels->batch, pixels->listed, number);
  lane->film_index = rk_film_index(pixels->batch, number);
  lane->samples = 0u;
  return true;
}

RK_NOINLINE void fetch_surfaces(const RkScene* scene, const RkBundle* bundle) {
  RkHit hits[RK_BUNDLE];
  uint count = 0u;
  for (uint i = 0; i < bundle->count; ++i) {
    hits[count] = bundle->traversals[i].hit;
    count += rk_is_hit(hits[count]);
  }
  for (uint i = 0; i < count; ++i) rk_prefetch(scene->triangles + hits[i].primitive);
  for (uint i = 0; i < count; ++i) rk_fetch_vertices(scene, hits[i]);
  for (uint i = 0; i < count; ++i) rk_fetch_texels(scene, hits[i]);
}

/// Moves each path on by one ray and its shadow rays.
RK_NOINLINE void step_paths(RkScene* scene, RkCells cells, const RkPhotons* photons, Lane* lanes,
                            uint count) {
  RkBundle bundle;
  bundle.count = 0u;
  RkRaySet from_camera = 0;
  for (uint i = 0; i < count; ++i) {
    rk_add_ray(scene, &bundle, rk_path_ray(&lanes[i].path));
    from_camera |= (RkRaySet)(lanes[i].path.state == 0u) << i;
  }
  rk_find_closest(scene, &bundle, from_camera);
  fetch_surfaces(scene, &bundle);

  RkShadow shadows[2 * RK_BUNDLE];
  uint shadow_count = 0u;
  for (uint i = 0; i < count; ++i) {
    Lane* lane = lanes + i;
    lane->path.number = i;
    const RkStep step =
        rk_step(scene, cells, photons, &lane->path, rk_found_hit(bundle.traversals + i), lane->random);
    lane->sample.light += rk_float4(step.light, 0.0f);
    lane->sample.clear += step.clear;
    lane->sample.unshadowed += step.unshadowed;
    for (int layer = 0; layer < RK_LAYERS; ++layer)
      lane->layers[layer] += rk_step_light_in_layer(&step, layer);
    lane->goes_on = step.goes_on;
    if (step.has_shadow) shadows[shadow_count++] = step.shadow;
    if (step.has_photon_shadow) shadows[shadow_count++] = step.photon_shadow;
  }
  for (uint first = 0u; first < shadow_count; first += RK_BUNDLE) {
    bundle.count = 0u;
    for (uint i = first; i < min(first + RK_BUNDLE, shadow_count); ++i)
      rk_add_ray(scene, &bundle, rk_ray_of_shadow(shadows + i))->passes_thin_dielectrics = true;
    rk_find_any(scene, &bundle);
    for (uint i = 0; i < bundle.count; ++i) {
      const RkShadow* shadow = shadows + first + i;
      const float4 light = rk_passed_light(scene, shadow, rk_shadow_transmittance(bundle.traversals + i));
      lanes[shadow->number].sample.light += light;
      for (int layer = 0; layer < RK_LAYERS; ++layer)
        lanes[shadow->number].layers[layer] +=
            rk_light_in_layer(rk_xyz(light), rk_split_of_shadow(shadow), layer);
    }
  }
}

RK_KERNEL_BODY void follow_paths(RkScene* scene, RkCells cells, const RkPhotons* photons, Pixels* pixels,
                                 global RkFilmPixel* film, global float4* layers, uint ray_counter) {
  Lane lanes[RK_BUNDLE];
  uint count = 0u;
  for (;;) {
    while (count < RK_BUNDLE && take_pixel(pixels, lanes + count))
      begin_sample(scene, pixels, lanes + count++);
    if (count == 0u) return;
    step_paths(scene, cells, photons, lanes, count);
    rk_count_rays(scene, ray_counter, scene->rays);
    scene->rays = 0u;
    for (uint i = count; i-- > 0u;) {
      Lane* lane = lanes + i;
      if (lane->goes_on) continue;
      RkFilmPixel sums = film[lane->film_index];
      for (int layer = 0; layer < RK_LAYERS && rk_is_sound(lane->sample); ++layer)
        rk_add_to_layer(layers, lane->film_index, layer, lane->layers[layer], sums.samples);
      rk_add_sample(&sums, lane->sample);
      film[lane->film_index] = sums;
      if (lane->samples < pixels->batch.samples)
        begin_sample(scene, pixels, lane);
      else
        *lane = lanes[--count];
    }
  }
}

kernel void trace_paths(RK_SCENE, RK_CELLS, RK_PHOTONS, RkBatch batch, global const uint* listed,
                        global uint* taken, global RkFilmPixel* film, global float4* layers) {
  RkScene scene = RK_OPEN_SCENE;
  const RkCells cells = RK_OPEN_CELLS;
  const RkPhotons photons = RK_OPEN_PHOTONS;
  Pixels pixels = {batch, listed, taken, 0u, 0u};
  follow_paths(&scene, cells, &photons, &pixels, film, layers, get_group_id(0) * 8u);
}
