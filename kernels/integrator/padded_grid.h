#pragma once

#include <compat/prelude.h>

/// This thread's item in a grid of padded_shape, or `items` or more if it has none. A CPU's threads take
/// blocks in long runs, so the blocks with work are spread over the whole grid.
RK_INLINE uint rk_padded_id(uint items) {
  const uint size = (uint)get_local_size(0), block = (uint)get_group_id(0);
  const uint stride = (uint)get_num_groups(0) / ((items + size - 1u) / size);
  return block % stride == 0u ? block / stride * size + (uint)get_local_id(0) : items;
}
