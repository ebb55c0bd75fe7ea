// One step of every path of a batch. Paths that go on are packed into the next queue.
#if RK_HAS_SHADERS
#define RK_READS_SHADED
#endif
#include <integrator/step_sums.h>
#include <integrator/wavefront.h>

#define RK_SHADING_KERNEL RK_BLOCK(RK_WAVEFRONT_BLOCK, RK_SHADE_BLOCKS)

kernel RK_SHADING_KERNEL void shade(RK_SCENE, RK_CELLS, RK_PHOTONS, RkBatch batch,
                                    global const uint* RK_RESTRICT listed, global RkQueueSizes* sizes,
                                    int step, global const float4* RK_RESTRICT hits,
                                    global const uint* RK_RESTRICT hit_instances,
                                    global const RkShaded* RK_RESTRICT shaded,
                                    RK_PATH_SUMS RK_QUEUE_IN(RK_PATH_STATE) RK_QUEUE_OUT(RK_PATH_STATE)
                                        RK_QUEUE_OUT(RK_SHADOW_STATE)) {
  RkScene scene = RK_OPEN_SCENE;
  const RkCells cells = RK_OPEN_CELLS;
  const RkPhotons photons = RK_OPEN_PHOTONS;
  const RkPathSums found_so_far = RK_OPEN_PATH_SUMS;
  const uint paths = batch.pixels * batch.samples, size = step == 0 ? paths : sizes[step].rays;

  // Only the device knows the queue's size, so a fixed grid strides over it, in whole warps.
  for (uint index = get_global_id(0); index - rk_lane() < size; index += get_global_size(0)) {
    RkPath path;
    RkStep found;
    found.has_shadow = found.has_photon_shadow = found.goes_on = false;
    if (index < size) {
      const RkHit hit = rk_load_hit(index, hits, hit_instances);
      path.number = index;
      if (step > 0) path = rk_load_path(cells.count > 0u, index RK_PASS_IN(RK_PATH_STATE));
      const int2 pixel = rk_pixel_of_path(batch, listed, path.number);
      const RkRandom random = rk_random_of_path(&scene, batch, pixel, path.number);
      if (step == 0) path = rk_begin_path(&scene, index, pixel, random);
#ifdef RK_READS_SHADED
      scene.shaded = shaded + index;
#endif

      found = rk_step(&scene, cells, &photons, &path, hit, random);
      rk_add_step(found_so_far, path.number, &found, step == 0);
      if (step == 0 && rk_has_photons(&photons)) rk_begin_sum(found_so_far, paths + index, rk_splat3(0.0f));
    }

    const RkQueuePlaces places =
        rk_reserve_places(sizes + step, found.goes_on, found.has_shadow, found.has_photon_shadow);
    if (found.has_shadow) rk_store_shadow(found.shadow, places.shadow RK_PASS_OUT(RK_SHADOW_STATE));
    if (found.goes_on) rk_store_path(path, cells.count > 0u, places.path RK_PASS_OUT(RK_PATH_STATE));
    if (!found.has_photon_shadow) continue;
    found.photon_shadow.number += paths;
    rk_store_shadow(found.photon_shadow, places.photon_shadow RK_PASS_OUT(RK_SHADOW_STATE));
  }
}
