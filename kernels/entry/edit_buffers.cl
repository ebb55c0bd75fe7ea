// Edits of the scene's buffers that spare an upload.
#include <compat/prelude.h>
#include <shared/bvh.h>

kernel void copy_words(global const uint* source, ulong from, global uint* target, ulong to, uint count) {
  const uint i = get_global_id(0);
  if (i < count) target[to + i] = source[from + i];
}

/// No ray hits a triangle whose corners coincide.
kernel void erase_triangles(global RkLeafTriangle* records, global const uint* slot_flags, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  global RkLeafTriangle* record = records + i;
  if (record->mark == RK_LEAF_MARK && slot_flags[record->slot & ~RK_SLOT_CUTOUT])
    record->b = record->c = record->a;
}
