#pragma once

// What is kept between the steps of a path. These lists make the structs of integrator/path_state.h, the
// wavefront's queues with their loads and stores, and the host's buffers. Each line is one buffer:
//
//   ROW(buffer, vector, type, scalar)             a float3 and a 32-bit scalar, read with one load
//   WORD(buffer, type, scalar, initial, is_kept)  a 32-bit scalar, which has its initial value unless it is kept
//
// A row starts as zeros. `is_kept` is 1, a compile-time switch, or `has_cells`. Where it is a switch that is off,
// the buffer takes no memory.

#define RK_PATH_STATE(ROW, WORD)                                                            \
  /* The ray, and the density of its direction; 0 where no light was sampled alongside it. */ \
  ROW(origins, origin, float, density)                                                      \
  ROW(directions, direction, uint, number) /* Among the paths of its batch. */              \
  ROW(throughputs, throughput, uint, state) /* The counts and flags of RK_PATH_*. */        \
  WORD(media, uint, medium, RK_NONE, RK_HAS_MEDIA) /* The material that the ray is inside. */ \
  WORD(last_cells, uint, cell, RK_NONE, has_cells) /* Whose table that light was sampled with. */

/// A ray to a sampled light. As far as it gets through, its `light` is added to the path of that `number`.
#define RK_SHADOW_STATE(ROW, WORD)                           \
  ROW(shadow_origins, origin, uint, passes_thin_dielectrics) \
  ROW(shadow_directions, direction, float, reach)            \
  ROW(shadow_lights, light, uint, number)
