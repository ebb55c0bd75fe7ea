#pragma once

/// The sum of many items' weights, and one item drawn by weight. All zeros is empty.
typedef struct RK_ALIGNED {
  uint tag;     ///< For its owner's use.
  uint winner;  ///< A random key above the item's index.
  uint sum_low, sum_high;
} RkReservoir;

#define RK_RESERVOIR_INDEX_BITS 22
#define RK_RESERVOIR_ITEMS (1u << RK_RESERVOIR_INDEX_BITS)
