// Follows the few paths that are left to their ends. A step of the wavefront would wait for its slowest ray.
#include <integrator/step_sums.h>
#include <integrator/traced_step.h>
#include <integrator/wavefront.h>

RK_KERNEL_BODY void finish_path(RkScene* scene, RkCells cells, const RkPhotons* photons, RkPath path,
                                RkRandom random, RkPathSums sums) {
  for (bool goes_on = true; goes_on;) {
    float4 direct[2];
    const RkStep step = rk_traced_step(scene, cells, photons, &path, random, direct);
    rk_add_step(sums, path.number, &step, false);
    if (step.has_shadow) rk_add_passed_light(sums, &step.shadow, direct[0]);
    if (step.has_photon_shadow) rk_add_passed_light(sums, &step.photon_shadow, direct[1]);
    goes_on = step.goes_on;
  }
}

kernel void finish_paths(RK_SCENE, RK_CELLS, RK_PHOTONS, RkBatch batch, global const uint* listed,
                         global const RkQueueSizes* sizes, int step,
                         RK_PATH_SUMS RK_QUEUE_IN(RK_PATH_STATE)) {
  RkScene scene = RK_OPEN_SCENE;
  const RkCells cells = RK_OPEN_CELLS;
  const RkPhotons photons = RK_OPEN_PHOTONS;
  const RkPathSums found_so_far = RK_OPEN_PATH_SUMS;
  // Neighbours in the queue go to different warps, since the paths of one warp wait for each other.
  const uint warps = (uint)get_global_size(0) / RK_WARP_SIZE, id = (uint)get_global_id(0);
  for (uint index = id % RK_WARP_SIZE * warps + id / RK_WARP_SIZE; index < sizes[step].rays;
       index += get_global_size(0)) {
    const RkPath path = rk_load_path(cells.count > 0u, index RK_PASS_IN(RK_PATH_STATE));
    finish_path(&scene, cells, &photons, path,
                rk_random_of_path(&scene, batch, rk_pixel_of_path(batch, listed, path.number), path.number),
                found_so_far);
  }
  if (scene.rays > 0u) rk_count_rays(&scene, id, scene.rays);
}
