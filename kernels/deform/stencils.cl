// One level of subdivision, for vertices of RK_VALUES floats. src/scene/subdivision/stencils.h describes the
// arrays.
#include <compat/prelude.h>

kernel void apply_stencils(uint count, uint first, uint cage_size, global const uint* RK_RESTRICT starts,
                           global const uint2* RK_RESTRICT terms, global float* values) {
  if (get_global_id(0) >= count) return;
  const uint target = first + get_global_id(0), stencil = target - cage_size;
  float sums[RK_VALUES];
  RK_UNROLL
  for (int k = 0; k < RK_VALUES; ++k) sums[k] = 0.0f;
  for (uint i = starts[stencil], end = starts[stencil + 1]; i < end; ++i) {
    const uint2 term = terms[i];
    RK_UNROLL
    for (int k = 0; k < RK_VALUES; ++k) sums[k] += values[(size_t)term.x * RK_VALUES + k] * as_float(term.y);
  }
  RK_UNROLL
  for (int k = 0; k < RK_VALUES; ++k) values[(size_t)target * RK_VALUES + k] = sums[k];
}
