// The wavefront's traversal kernels. They are a program apart from its shading, to run with fewer registers.
#include <geometry/trace_queue.h>
#include <integrator/wavefront.h>

kernel RK_TRACING_KERNEL void trace_bounces(RK_SCENE, global RkQueueSizes* sizes, int step,
                                            global const float4* origins, global const float4* directions,
                                            global float4* hits, global uint* hit_instances) {
  const RkScene scene = RK_OPEN_SCENE;
  const RkRayQueue queue = {
      origins, directions, sizes[step].rays, &sizes[step].rays_taken, hits, hit_instances, 0, 0};
  if (get_global_id(0) == 0) rk_count_rays(&scene, 0u, queue.size);
  rk_trace_queue(&scene, &queue, RK_CLOSEST);
}

kernel RK_TRACING_KERNEL void trace_shadows(RK_SCENE, global RkQueueSizes* sizes, int step,
                                            global const float4* shadow_origins,
                                            global const float4* shadow_directions,
                                            global const float4* shadow_lights, global float4* sums) {
  const RkScene scene = RK_OPEN_SCENE;
  const RkRayQueue queue = {shadow_origins,
                            shadow_directions,
                            sizes[step].shadows,
                            &sizes[step].shadows_taken,
                            0,
                            0,
                            shadow_lights,
                            sums};
  if (get_global_id(0) == 0) rk_count_rays(&scene, 0u, queue.size);
  rk_trace_queue(&scene, &queue, RK_ANY);
}
