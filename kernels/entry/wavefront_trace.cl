// The wavefront's traversal kernels. They are a program apart from its shading, to run with fewer registers.
#include <integrator/trace_queue.h>
#include <integrator/wavefront.h>

#define BOUNCE_KERNEL RK_BLOCK(RK_WAVEFRONT_BLOCK, RK_BOUNCE_BLOCKS(RK_HAS_INSTANCES, RK_HAS_CUTOUTS))

kernel BOUNCE_KERNEL void trace_bounces(RK_SCENE, global RkQueueSizes* sizes, int step,
                                        global const float4* origins, global const float4* directions,
                                        global float4* hits, global uint* hit_instances) {
  const RkScene scene = RK_OPEN_SCENE;
  const RkRayQueue queue = {sizes[step].rays, &sizes[step].rays_taken, origins, directions, hits,
                            hit_instances};
  if (get_global_id(0) == 0) rk_count_rays(&scene, 0u, queue.size);
  rk_trace_queue(&scene, &queue, RK_QUEUED);
}

kernel RK_TRACING_KERNEL void trace_shadows(RK_SCENE, global RkQueueSizes* sizes, int step,
                                            RK_PATH_SUMS RK_QUEUE_IN(RK_SHADOW_STATE)) {
  const RkScene scene = RK_OPEN_SCENE;
  const RkRayQueue queue = {sizes[step].shadows,
                            &sizes[step].shadows_taken,
                            0,
                            0,
                            0,
                            0,
                            RK_OPEN_PATH_SUMS RK_PASS_IN(RK_SHADOW_STATE)};
  if (get_global_id(0) == 0) rk_count_rays(&scene, 0u, queue.size);
  rk_trace_queue(&scene, &queue, RK_ANY);
}
