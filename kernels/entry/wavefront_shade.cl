// One step of every path of a batch. Paths that go on are packed into the next queue, with their state:
// the direction's density in origins.w, the path's number in directions.w, RkPath::state in throughputs.w.
#include <integrator/path.h>
#include <integrator/wavefront.h>

kernel RK_BLOCK(RK_WAVEFRONT_BLOCK, RK_SHADE_BLOCKS) void shade(
    RK_SCENE, RK_CELLS, RkBatch batch, global const uint* RK_RESTRICT listed, global RkQueueSizes* sizes,
    int step, global const float4* RK_RESTRICT hits, global const uint* RK_RESTRICT hit_instances,
    global const float4* RK_RESTRICT origins, global const float4* RK_RESTRICT directions,
    global const float4* RK_RESTRICT throughputs, global const uint* RK_RESTRICT media,
    global const uint* RK_RESTRICT last_cells, global float4* RK_RESTRICT next_origins,
    global float4* RK_RESTRICT next_directions, global float4* RK_RESTRICT next_throughputs,
    global uint* RK_RESTRICT next_media, global uint* RK_RESTRICT next_cells,
    global float4* RK_RESTRICT shadow_origins, global float4* RK_RESTRICT shadow_directions,
    global float4* RK_RESTRICT shadow_lights, global float4* RK_RESTRICT sums) {
  const RkScene scene = RK_OPEN_SCENE;
  const RkCells cells = RK_OPEN_CELLS;
  const uint size = step == 0 ? batch.pixels * batch.samples : sizes[step].rays;

  // Only the device knows the queue's size, so a fixed grid strides over it, in whole warps.
  for (uint index = get_global_id(0); index - rk_lane() < size; index += get_global_size(0)) {
    RkPath path;
    RkStep found;
    found.has_shadow = found.goes_on = false;
    uint number = index;
    if (index < size) {
      if (step > 0) {
        const float4 origin = origins[index], direction = directions[index], throughput = throughputs[index];
        path.ray = rk_ray(rk_xyz(origin), rk_xyz(direction), RK_FAR);
        path.throughput = rk_xyz(throughput);
        path.density = origin.w;
        path.state = as_uint(throughput.w);
        path.medium = RK_HAS_MEDIA ? media[index] : RK_NONE;
        path.cell = cell_count > 0u ? last_cells[index] : RK_NONE;
        number = as_uint(direction.w);
      }
      const int2 pixel = rk_pixel_of_path(batch, listed, number);
      const RkRandom random = rk_random_of_path(&scene, batch, pixel, number);
      if (step == 0) path = rk_begin_path(&scene, pixel, random);
      const float4 packed = hits[index];
      const RkHit hit = {packed.x, packed.y, packed.z, as_uint(packed.w),
                         RK_HAS_INSTANCES ? hit_instances[index] : RK_NONE};

      found = rk_step(&scene, cells, &path, hit, random);
      if (step == 0)
        sums[number] = found.light;
      else if (rk_sum3(rk_xyz(found.light)) != 0.0f)
        sums[number] += found.light;
    }

    const uint shadow = rk_queue_push(&sizes[step].shadows, found.has_shadow);
    const uint next = rk_queue_push(&sizes[step + 1].rays, found.goes_on);
    if (found.has_shadow) {
      shadow_origins[shadow] = rk_float4(found.shadow.origin, found.passes_thin_dielectrics ? 1.0f : 0.0f);
      shadow_directions[shadow] = rk_float4(found.shadow.direction, found.shadow.reach);
      shadow_lights[shadow] = rk_float4(found.shadow_light, as_float(number));
    }
    if (found.goes_on) {
      next_origins[next] = rk_float4(path.ray.origin, path.density);
      next_directions[next] = rk_float4(path.ray.direction, as_float(number));
      next_throughputs[next] = rk_float4(path.throughput, as_float(path.state));
      if (RK_HAS_MEDIA) next_media[next] = path.medium;
      if (cell_count > 0u) next_cells[next] = path.cell;
    }
  }
}
