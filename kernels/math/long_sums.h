#pragma once

#include <compat/prelude.h>

// Rounding to nearest drifts once a float sum is many times its terms: 16 million times 0.3 comes to 12% too
// little. Stochastic rounding has no drift, and needs no second float a sum. Its random number follows from
// the term's index, so a sum still depends on nothing but its terms.

/// Up to this many terms, rounding to nearest is off by 3e-5 at worst.
#define RK_SHORT_SUM_TERMS 1024.0f

/// `sum + term`, where the sum holds `count` terms.
RK_INLINE float rk_add_term(float sum, float term, float count) {
  const float nearest = sum + term;
  if (count < RK_SHORT_SUM_TERMS) return nearest;
  // What rounding lost (Knuth's two-sum), and the float on the other side of the true sum.
  const float taken = nearest - sum, lost = (sum - (nearest - taken)) + (term - taken);
  const float other = as_float(as_int(nearest) + ((lost > 0.0f) == (nearest > 0.0f) ? 1 : -1));
  // Multiples of the golden ratio are evenly spread, and unrelated to the sampler's numbers.
  const float u = (float)((uint)count * 0x9e3779b9u >> 8) * (1.0f / 16777216.0f);
  return fabs(lost) > u * fabs(other - nearest) ? other : nearest;
}

RK_INLINE float4 rk_add_term4(float4 sum, float4 term, float count) {
  if (count < RK_SHORT_SUM_TERMS) return sum + term;
  return make_float4(rk_add_term(sum.x, term.x, count), rk_add_term(sum.y, term.y, count),
                     rk_add_term(sum.z, term.z, count), rk_add_term(sum.w, term.w, count));
}
