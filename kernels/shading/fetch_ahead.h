#pragma once

#include <shading/texture.h>

// Shading a hit waits for its triangle, then its vertices, then its texels. A CPU asks for each of those for
// a whole bundle at once, in that order, so that the waits overlap.

RK_INLINE global const uint4* rk_corners_of(const RkScene* scene, RkHit hit) {
  return scene->triangles + as_uint(rk_load_record(scene, hit.record).x.w);
}

RK_INLINE void rk_fetch_vertices(const RkScene* scene, RkHit hit) {
  const uint4 corners = *rk_corners_of(scene, hit);
  rk_prefetch(scene->vertices + corners.x);
  rk_prefetch(scene->vertices + corners.y);
  rk_prefetch(scene->vertices + corners.z);
}

/// Takes every map to repeat, as most do. A wrong guess only loses the gain.
RK_INLINE void rk_fetch_texels(const RkScene* scene, RkHit hit) {
  const uint slot = as_uint(rk_load_record(scene, hit.record).y.w);
  global const RkMaterial* material = scene->materials + rk_material_index(scene, slot, hit.instance);
  if (material->map_count == 0u) return;
  const float4 uvs = rk_paint_at(scene, *rk_corners_of(scene, hit), hit.u, hit.v).uvs;
  for (uint i = 0; i < material->map_count; ++i) {
    const RkMap map = scene->maps[material->first_map + i];
    const float2 uv = rk_map_uv(map, uvs);
    const int x = (int)(rk_saturate(uv.x - floor(uv.x)) * (float)map.width - 0.5f);
    const int y = (int)(rk_saturate(uv.y - floor(uv.y)) * (float)map.height - 0.5f);
    global const uint* texel = scene->texels + (map.first_texel + (uint)(y * map.width + x));
    rk_prefetch(texel);
    rk_prefetch(texel + map.width);
  }
}
