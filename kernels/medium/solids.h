#pragma once

#include <geometry/scene.h>

// Solids that nest and overlap (Schmidt and Budge 2002). A path lists those that it is inside, and the one
// of the highest rank fills the space. A solid's rank is its index among the scene's solids, and 0 is air.

/// RK_NESTED_SOLIDS ranks, the highest in the lowest bits.
typedef ulong RkSolidList;

#define RK_RANK_MASK ((1u << RK_RANK_BITS) - 1u)

RK_INLINE uint rk_top_solid(RkSolidList list) { return (uint)list & RK_RANK_MASK; }

/// The bits of the entries that outrank this solid.
RK_INLINE RkSolidList rk_entries_above(RkSolidList list, uint solid) {
  RkSolidList above = 0;
  RK_UNROLL
  for (int shift = 0; shift < RK_NESTED_SOLIDS * RK_RANK_BITS; shift += RK_RANK_BITS)
    if (rk_top_solid(list >> shift) > solid) above |= (RkSolidList)RK_RANK_MASK << shift;
  return above;
}

/// A full list loses its lowest entry.
RK_INLINE RkSolidList rk_with_solid(RkSolidList list, uint solid) {
  const RkSolidList above = rk_entries_above(list, solid);
  return (list & above) | (above + 1) * solid | (list & ~above) << RK_RANK_BITS;
}

RK_INLINE RkSolidList rk_without_solid(RkSolidList list, uint solid) {
  const RkSolidList above = rk_entries_above(list, solid), place = above + 1;
  if ((list & place * RK_RANK_MASK) != place * solid) return list;
  return (list & above) | (list >> RK_RANK_BITS & ~above);
}

/// What a face of a solid separates. Where another solid outranks it, both sides are the same.
typedef struct {
  uint near_solid, far_solid;
  RkSolidList beyond;
} RkBoundary;

/// A face that is `in_contact` also ends the solid that the ray is in, whose own face the ray will not meet.
RK_INLINE RkBoundary rk_boundary(RkSolidList inside, uint solid, bool leaves, bool in_contact) {
  RkBoundary boundary;
  // A path can leave an open mesh that it never entered.
  boundary.near_solid = max(rk_top_solid(inside), leaves ? solid : 0u);
  boundary.beyond = leaves ? rk_without_solid(inside, solid)
                           : rk_with_solid(in_contact ? inside >> RK_RANK_BITS : inside, solid);
  boundary.far_solid = rk_top_solid(boundary.beyond);
  return boundary;
}
