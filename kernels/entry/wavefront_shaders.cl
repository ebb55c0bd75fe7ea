// Runs the material shaders for a step's hits. With a kernel to themselves, a saved shader need not wait for
// the path tracer to compile.
#include <integrator/path.h>
#include <integrator/wavefront.h>

kernel void run_shaders(RK_SCENE, RkBatch batch, global const uint* RK_RESTRICT listed,
                        global const RkQueueSizes* sizes, int step, global const float4* RK_RESTRICT hits,
                        global const uint* RK_RESTRICT hit_instances,
                        global RkShaded* RK_RESTRICT shaded RK_QUEUE_IN(RK_PATH_STATE)) {
#if RK_HAS_SHADERS
  const RkScene scene = RK_OPEN_SCENE;
  const uint size = step == 0 ? batch.pixels * batch.samples : sizes[step].rays;
  for (uint index = get_global_id(0); index < size; index += get_global_size(0)) {
    const RkHit hit = rk_load_hit(index, hits, hit_instances);
    if (!rk_is_hit(hit)) continue;
    const uint material = rk_slot(&scene, scene.triangles[hit.primitive].slot, hit.instance)->material;
    if (scene.materials[material].shader == 0u) continue;
    RkPath path;
    if (step > 0) {
      path = rk_load_path(false, index RK_PASS_IN(RK_PATH_STATE));
    } else {
      const int2 pixel = rk_pixel_of_path(batch, listed, index);
      path = rk_begin_path(&scene, index, pixel, rk_random_of_path(&scene, batch, pixel, index));
    }
    RkVertexAttributes attributes;
    float3 unmapped_normal;
    shaded[index] =
        rk_shade(&scene, rk_unshaded_surface(&scene, rk_path_ray(&path), hit, &attributes, &unmapped_normal));
  }
#endif
}
