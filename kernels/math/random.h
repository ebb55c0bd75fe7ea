#pragma once

#include <math/vectors.h>

// Pairs of dimensions come from a two-dimensional Sobol sequence, shuffled and Owen-scrambled by hashing
// (Burley 2020). A number depends only on seed, pixel, sample and dimension.

typedef struct {
  uint key;
  uint reversed_sample;
  uint dimension;
} RkRandom;

/// Wellons's "lowbias32" constants.
RK_INLINE uint rk_hash(uint x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

RK_INLINE float rk_unit_float(uint bits) { return (float)(bits >> 8) * (1.0f / 16777216.0f); }

/// Each bit of the result depends only on the bits below it (Laine and Karras; Vegdahl's constants).
RK_INLINE uint rk_scramble_upwards(uint x, uint key) {
  x ^= x * 0x3d20adeau;
  x = (x + key) * ((key >> 16) | 1u);
  x ^= x * 0x05526c56u;
  return x ^ (x * 0x53a22864u);
}

/// Sobol's second dimension, bits reversed. Its matrix is Pascal's triangle modulo 2.
RK_INLINE uint rk_sobol_second(uint index) {
  index ^= (index >> 1) & 0x55555555u;
  index ^= (index >> 2) & 0x33333333u;
  index ^= (index >> 4) & 0x0f0f0f0fu;
  index ^= (index >> 8) & 0x00ff00ffu;
  return index ^ (index >> 16);
}

RK_INLINE RkRandom rk_random_start(uint seed, uint stream, uint sample) {
  RkRandom random;
  random.key = rk_hash(rk_hash(stream) ^ (seed * 0x9e3779b9u + 0x632be5abu));
  random.reversed_sample = rk_reverse_bits(sample);
  random.dimension = 0;
  return random;
}

/// The next two numbers in [0, 1), well spread as a pair over a pixel's samples.
RK_INLINE float2 rk_random2(RkRandom* random) {
  const uint key = rk_hash(random->key + 0x9e3779b9u * random->dimension++);
  const uint index = rk_reverse_bits(rk_scramble_upwards(random->reversed_sample, key));
  const uint x_key = rk_hash(key + 1u), y_key = rk_hash(key + 2u);
  return make_float2(rk_unit_float(rk_reverse_bits(rk_scramble_upwards(index, x_key))),
                     rk_unit_float(rk_reverse_bits(rk_scramble_upwards(rk_sobol_second(index), y_key))));
}

/// The next number in [0, 1).
RK_INLINE float rk_random(RkRandom* random) { return rk_random2(random).x; }

/// A number that is merely independent of the rest, and takes no dimension.
RK_INLINE float rk_random_independent(const RkRandom* random, uint salt) {
  return rk_unit_float(
      rk_hash(rk_hash(random->key ^ random->reversed_sample) + random->dimension * 8u + salt));
}
