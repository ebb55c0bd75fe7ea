#pragma once

#include <shading/attributes.h>

// Shading a hit waits for its triangle, then its vertices, then its texels. A CPU asks for each of those for
// a whole bundle at once, in that order, so that the waits overlap.

RK_INLINE void rk_fetch_vertices(const RkScene* scene, RkHit hit) {
  const RkTriangle triangle = scene->triangles[hit.primitive];
  rk_prefetch(scene->vertices + triangle.a);
  rk_prefetch(scene->vertices + triangle.b);
  rk_prefetch(scene->vertices + triangle.c);
}

/// Takes every map to repeat, as most do. A wrong guess only loses the gain.
RK_INLINE void rk_fetch_texels(const RkScene* scene, RkHit hit) {
  const RkTriangle triangle = scene->triangles[hit.primitive];
  global const RkSlot* slot = rk_slot(scene, triangle.slot, hit.instance);
  global const RkMaterial* material = scene->materials + slot->material;
  if (material->map_count == 0u) return;
  const float4 uvs = rk_interpolate_attributes(scene, triangle, slot->object, hit.u, hit.v).uvs;
  for (uint i = 0; i < material->map_count; ++i) {
    const RkMap map = scene->maps[material->first_map + i];
    if (RK_HAS_EXTRA_MAPS && (map.flags & RK_MAP_TILED)) continue;
    const float2 uv = rk_map_uv(map, uvs);
    const int x = (int)(rk_saturate(uv.x - floor(uv.x)) * (float)map.width - 0.5f);
    const int y = (int)(rk_saturate(uv.y - floor(uv.y)) * (float)map.height - 0.5f);
    const int words = rk_texel_words(map.flags);
    global const uint* texel = scene->texels + (map.first_texel + (uint)((y * map.width + x) * words));
    rk_prefetch(texel);
    rk_prefetch(texel + map.width * words);
  }
}
