#pragma once

#include <geometry/scene.h>

// Materials' images lie in one buffer, since OpenCL 1.2 has no arrays of images.

/// A polynomial fit, within 0.1% of the sRGB curve for every byte.
RK_INLINE float rk_from_srgb(float x) {
  const float curve =
      0.00088542f +
      x * (0.03408148f +
           x * (0.50220852f + x * (0.75492802f + x * (-0.50776915f + x * (0.29259974f - x * 0.07693403f)))));
  return x <= 0.04045f ? x * (1.0f / 12.92f) : fmin(curve, 1.0f);
}

RK_INLINE float4 rk_unpack_16_bit(uint red_green, uint blue_alpha) {
  return make_float4((float)(red_green & 0xffffu), (float)(red_green >> 16), (float)(blue_alpha & 0xffffu),
                     (float)(blue_alpha >> 16)) *
         (1.0f / 65535.0f);
}

RK_INLINE float4 rk_unpack_8_bit(uint bytes) {
  return make_float4((float)(bytes & 0xffu), (float)((bytes >> 8) & 0xffu), (float)((bytes >> 16) & 0xffu),
                     (float)(bytes >> 24)) *
         (1.0f / 255.0f);
}

RK_INLINE int rk_texel_words(uint flags) {
  return !RK_HAS_EXTRA_MAPS ? 1 : flags & RK_MAP_FLOAT ? 4 : flags & RK_MAP_16_BIT ? 2 : 1;
}

RK_INLINE float4 rk_texel(global const uint* row, int x, uint flags) {
  const int words = rk_texel_words(flags);
  global const uint* at = row + x * words;
  if (words == 4) {
    // Only emission may exceed 1, but its image may serve other maps too.
    const float top = flags >> RK_MAP_SLOT_SHIFT == RK_MAP_EMISSION ? 1e30f : 1.0f;
    return make_float4(fmin(as_float(at[0]), top), fmin(as_float(at[1]), top), fmin(as_float(at[2]), top),
                       fmin(as_float(at[3]), 1.0f));
  }
  float4 texel;
  if (words == 2)
    texel = rk_unpack_16_bit(at[0], at[1]);
  else
    texel = rk_unpack_8_bit(at[0]);
  if (!(flags & RK_MAP_SRGB)) return texel;
  return make_float4(rk_from_srgb(texel.x), rk_from_srgb(texel.y), rk_from_srgb(texel.z), texel.w);
}

/// Two neighbouring texels along one axis, and the weight of the second.
typedef struct {
  int first, second;
  float weight;
} RkTaps;

RK_INLINE RkTaps rk_taps(float coordinate, int size, uint wrap, bool nearest) {
  float folded = coordinate - floor(coordinate);
  if (wrap == RK_WRAP_CLAMP) folded = coordinate;
  if (wrap == RK_WRAP_MIRROR) folded = 1.0f - fabs(coordinate - 2.0f * floor(0.5f * coordinate) - 1.0f);
  const float place = rk_saturate(folded) * (float)size - 0.5f, below = floor(place);
  const bool repeats = wrap == 0u;
  RkTaps taps;
  taps.first = below < 0.0f ? (repeats ? size - 1 : 0) : (int)below;
  taps.second = (int)below + 1 < size ? (int)below + 1 : (repeats ? 0 : size - 1);
  taps.weight = nearest ? (place - below < 0.5f ? 0.0f : 1.0f) : place - below;
  return taps;
}

/// `uvs` holds both sets of coordinates.
RK_INLINE float2 rk_map_uv(RkMap map, float4 uvs) {
  const float3 uv =
      map.flags & RK_MAP_SECOND_UV ? make_float3(uvs.z, uvs.w, 1.0f) : make_float3(uvs.x, uvs.y, 1.0f);
  return make_float2(dot(rk_xyz(map.u_row), uv), dot(rk_xyz(map.v_row), uv));
}

/// The UDIM tile that `uv` lies in, or the nearest. Filtering stops at its edges.
RK_INLINE RkMap rk_udim_tile(const RkScene* scene, RkMap grid, float2 uv) {
  const int column = (int)fmin(fmax(floor(uv.x), 0.0f), (float)(grid.width - 1));
  const int row = (int)fmin(fmax(-floor(uv.y), 0.0f), (float)(grid.height - 1));
  RkMap tile = scene->maps[grid.first_texel + (uint)(row * grid.width + column)];
  tile.flags |= (grid.flags & ~15u) | RK_WRAP_CLAMP | RK_WRAP_CLAMP << 2;
  return tile;
}

RK_INLINE float4 rk_read_map(const RkScene* scene, RkMap map, float4 uvs) {
  float2 uv = rk_map_uv(map, uvs);
  if (RK_HAS_EXTRA_MAPS && (map.flags & RK_MAP_TILED)) {
    map = rk_udim_tile(scene, map, uv);
    uv = make_float2(uv.x - floor(uv.x), uv.y - floor(uv.y));
  }
  const bool nearest = (map.flags & RK_MAP_NEAREST) != 0u;
  const RkTaps x = rk_taps(uv.x, map.width, map.flags & 3u, nearest);
  const RkTaps y = rk_taps(uv.y, map.height, (map.flags >> 2) & 3u, nearest);
  const int row_words = map.width * rk_texel_words(map.flags);
  global const uint* upper = scene->texels + (map.first_texel + (uint)(y.first * row_words));
  global const uint* lower = scene->texels + (map.first_texel + (uint)(y.second * row_words));
  return mix(mix(rk_texel(upper, x.first, map.flags), rk_texel(upper, x.second, map.flags), x.weight),
             mix(rk_texel(lower, x.first, map.flags), rk_texel(lower, x.second, map.flags), x.weight),
             y.weight);
}

/// What a triangle's vertices say of a point's colour.
typedef struct {
  float4 uvs;
  float4 color;
} RkVertexAttributes;

RK_INLINE float2 rk_blend_uv(float2 a, float2 b, float2 c, float u, float v) {
  return a + (b - a) * u + (c - a) * v;
}

RK_INLINE float4 rk_vertex_color(RkVertexExtra extra) {
  return rk_unpack_16_bit(extra.red_green, extra.blue_alpha);
}

RK_INLINE RkVertexAttributes rk_interpolate_attributes(const RkScene* scene, RkTriangle triangle, float u,
                                                       float v) {
  const RkVertex a = scene->vertices[triangle.a], b = scene->vertices[triangle.b],
                 c = scene->vertices[triangle.c];
  const float2 uv = rk_blend_uv(make_float2(a.u, a.v), make_float2(b.u, b.v), make_float2(c.u, c.v), u, v);
  RkVertexAttributes attributes;
  attributes.uvs = make_float4(uv.x, uv.y, uv.x, uv.y);
  attributes.color = make_float4(1.0f, 1.0f, 1.0f, 1.0f);
  if (scene->world.has_vertex_extras) {
    global const RkVertexExtra* extras = scene->vertex_extras;
    const RkVertexExtra d = extras[triangle.a], e = extras[triangle.b], f = extras[triangle.c];
    const float2 second =
        rk_blend_uv(make_float2(d.u, d.v), make_float2(e.u, e.v), make_float2(f.u, f.v), u, v);
    const float4 first_color = rk_vertex_color(d);
    attributes.uvs = make_float4(uv.x, uv.y, second.x, second.y);
    attributes.color =
        first_color + (rk_vertex_color(e) - first_color) * u + (rk_vertex_color(f) - first_color) * v;
  }
  return attributes;
}

/// The probability that the surface stops a ray at this point.
RK_INLINE float rk_opacity(const RkScene* scene, uint material_index, uint triangle, float u, float v) {
  global const RkMaterial* material = scene->materials + material_index;
  if (!(material->flags & (RK_MATERIAL_MASK | RK_MATERIAL_BLEND))) return 1.0f;
  const RkVertexAttributes attributes =
      rk_interpolate_attributes(scene, rk_load_triangle(scene, triangle), u, v);
  float alpha = material->alpha * attributes.color.w;
  if (material->alpha_map != RK_NONE)
    alpha *= rk_read_map(scene, rk_load_map(scene, material->alpha_map), attributes.uvs).w;
  if (material->flags & RK_MATERIAL_BLEND) return alpha;
  return alpha >= material->alpha_cutoff ? 1.0f : 0.0f;
}
