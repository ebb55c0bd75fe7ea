// Which objects and materials cover each pixel of a tile, for Cryptomatte.
#include <raykiln.h>

/// Counts one sample of an id, among those of a pixel. Once `ranks` others have come, it is left out.
RK_INLINE void count_id(global uint2* counts, int ranks, uint id) {
  int rank = 0;
  while (rank < ranks && counts[rank].y != 0u && counts[rank].x != id) ++rank;
  if (rank < ranks) counts[rank] = make_uint2(id, counts[rank].y + 1u);
}

/// Each pixel has `ranks` pairs of an index and its count for objects, and as many for materials.
kernel void count_coverage(RK_SCENE, global uint2* counts, int2 corner, int2 size, int ranks, int samples) {
  RkScene scene = RK_OPEN_SCENE;
  const int2 within = rk_pixel(), pixel = make_int2(corner.x + within.x, corner.y + within.y);
  if (within.x >= size.x || within.y >= size.y) return;
  counts += ((size_t)within.y * size.x + within.x) * 2 * ranks;
  for (int sample = 0; sample < samples; ++sample) {
    RkRandom random = rk_pixel_random(&scene, pixel, sample);
    const RkHit hit = rk_camera_hit(&scene, rk_camera_ray(&scene, pixel, &random));
    if (!rk_is_hit(hit)) continue;
    global const RkSlot* slot = rk_slot(&scene, scene.triangles[hit.primitive].slot, hit.instance);
    count_id(counts, ranks, slot->object);
    count_id(counts + ranks, ranks, slot->material);
  }
}
