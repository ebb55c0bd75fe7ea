// The guard regions that `--check` puts around a kernel's buffers. `body` is the run of bytes between them.
#include <compat/prelude.h>
#include <shared/launch_data.h>

/// As a float it is finite and tiny, so that adding to it shows. None of its bytes is 0 or 255.
#define PATTERN 0x25a5c3e1u

#define GUARDED global uint *words, ulong word_count, ulong body_begin, ulong body_end
#define FOR_GUARD_WORDS(i)                                          \
  for (ulong i = (ulong)get_global_id(0) * RK_GUARD_RUN;            \
       i < word_count && i / RK_GUARD_RUN == get_global_id(0); ++i) \
    if (4 * i < body_begin || 4 * i + 4 > body_end)

/// The bits of a word that lie outside the body, whose end may be within one.
RK_INLINE uint guard_bits(ulong word, ulong body_end) {
  return word == body_end / 4 ? 0xffffffffu << 8 * (uint)(body_end % 4) : 0xffffffffu;
}

kernel void fill_guards(GUARDED) {
  FOR_GUARD_WORDS(i) words[i] = (words[i] & ~guard_bits(i, body_end)) | (PATTERN & guard_bits(i, body_end));
}

/// `damage` starts as zeros. It gets one more than the farthest changed byte before the body, and after it.
kernel void check_guards(GUARDED, global uint* damage) {
  FOR_GUARD_WORDS(i) {
    const uint changed = (words[i] ^ PATTERN) & guard_bits(i, body_end);
    if (changed == 0u) continue;
    if (4 * i < body_begin)
      atomic_max(damage, (uint)(body_begin - 4 * i));
    else
      atomic_max(damage + 1, (uint)(4 * i + 4 - clz(changed) / 8u - body_end));
  }
}
