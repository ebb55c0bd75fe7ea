// The wavefront's traversal kernels. They are a program apart from its shading, to run with fewer registers.
#include <geometry/trace_queue.h>
#include <integrator/wavefront.h>

#if RK_SHARED_STACK
#define DECLARE_STACK(query)          \
  RK_LOCAL_ARRAY(uint2, shared_stack, \
                 RK_TRACE_BLOCK* RK_SHARED_STACK / (query == RK_ANY || !RK_CULL_ON_POP ? 2 : 1))
#else
#define DECLARE_STACK(query) RK_LOCAL uint* shared_stack = 0
#endif

kernel RK_BLOCK(RK_TRACE_BLOCK, RK_TRACE_BLOCKS) void trace_bounces(RK_SCENE, global RkQueueSizes* sizes,
                                                                    int step, global const float4* origins,
                                                                    global const float4* directions,
                                                                    global float4* hits,
                                                                    global uint* hit_instances) {
  DECLARE_STACK(RK_CLOSEST);
  const RkScene scene = RK_OPEN_SCENE;
  const RkRayQueue queue = {
      origins, directions, sizes[step].rays, &sizes[step].rays_taken, hits, hit_instances, 0, 0};
  if (get_global_id(0) == 0) rk_count_rays(&scene, 0u, queue.size);
  rk_trace_queue(&scene, &queue, (RK_LOCAL uint*)shared_stack, RK_CLOSEST);
}

kernel RK_BLOCK(RK_TRACE_BLOCK,
                RK_TRACE_BLOCKS) void trace_shadows(RK_SCENE, global RkQueueSizes* sizes, int step,
                                                    global const float4* shadow_origins,
                                                    global const float4* shadow_directions,
                                                    global const float4* shadow_lights, global float4* sums) {
  DECLARE_STACK(RK_ANY);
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
  rk_trace_queue(&scene, &queue, (RK_LOCAL uint*)shared_stack, RK_ANY);
}
