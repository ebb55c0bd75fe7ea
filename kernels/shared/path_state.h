#pragma once

// What is kept between the steps of a path. These lists make the structs of integrator/path_state.h, the
// wavefront's queues with their loads and stores, and the host's buffers. Each line is one buffer:
//
//   ROW(buffer, vector, type, scalar)             a float3 and a 32-bit scalar, read with one load
//   WORD(buffer, type, scalar, initial, is_kept)  a 32-bit scalar
//
// A row starts as zeros. `is_kept` is 1, a compile-time switch or, for paths, `has_cells`. A word that is not
// kept must stay at its initial value, and takes no memory if a switch turns it off.

// clang-format off
#define RK_PATH_STATE(ROW, WORD)                                                                             \
  /* `density` is that of the direction; 0 where no light was sampled at the origin. */                      \
  ROW(origins, origin, float, density)                                                                       \
  /* `number` is the path's place in its batch. */                                                           \
  ROW(directions, direction, uint, number)                                                                   \
  /* `state` holds the counts and flags of RK_PATH_*. */                                                     \
  ROW(throughputs, throughput, uint, state)                                                                  \
  /* The halves of the RkSolidList that the ray is inside. */                                                \
  WORD(top_solids, uint, top_solids, 0u, RK_HAS_SOLIDS)                                                      \
  WORD(lower_solids, uint, lower_solids, 0u, RK_HAS_SOLIDS)                                                  \
  /* Collisions inside media, which count apart from bounces. */                                             \
  WORD(scatter_counts, uint, scatters, 0u, RK_HAS_MEDIA)                                                     \
  /* How far behind the origin light was sampled, for a ray that has gone straight through glass since. */   \
  WORD(travels, float, travelled, 0.0f, RK_HAS_THIN_DIELECTRICS)                                             \
  /* The cell whose light table was sampled at the origin. */                                                \
  WORD(last_cells, uint, cell, RK_NONE, has_cells)                                                           \
  /* One over the expected luminance of its pixel; 0 until a cell has told. */                               \
  WORD(importances, float, importance, 0.0f, has_cells)                                                      \
  /* Where it last gathered photons: the cell's projected area, over the density of its direction. */        \
  WORD(etendues, float, etendue, 0.0f, RK_HAS_CAUSTICS)                                                      \
  /* The halves of the RkSplit that says which layers its light goes to. */                                  \
  WORD(low_splits, uint, low_split, 0u, RK_GROUP_LAYERS)                                                     \
  WORD(high_splits, uint, high_split, 0u, RK_GROUP_LAYERS)

/// A ray to a sampled light or a photon. Whatever of its `light` gets through is added to the sum of that
/// `number`, and so is `caught`, which is for the shadow catcher.
#define RK_SHADOW_STATE(ROW, WORD)                                \
  ROW(shadow_origins, origin, float, caught)                      \
  ROW(shadow_directions, direction, float, reach)                 \
  ROW(shadow_lights, light, uint, number)                         \
  WORD(shadow_low_splits, uint, low_split, 0u, RK_GROUP_LAYERS)   \
  WORD(shadow_high_splits, uint, high_split, 0u, RK_GROUP_LAYERS)
// clang-format on
