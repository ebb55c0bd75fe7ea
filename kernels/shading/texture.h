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
  return make_float2(dot(rk_float3(map.u_row), uv), dot(rk_float3(map.v_row), uv));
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
