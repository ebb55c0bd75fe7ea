#pragma once

#include <array>
#include <cstring>

#include "core/vectors.h"

// The 128-bit block formats, from the Khronos Data Format Specification 1.4.
namespace raykiln {

/// 4 x 4 texels, row by row.
template <class Pixel>
using TexelBlock = std::array<Pixel, 16>;

TexelBlock<vec4> decode_bc6h_block(const char* block, bool is_signed);
TexelBlock<u8vec4> decode_bc7_block(const char* block);
TexelBlock<u8vec4> decode_uastc_block(const char* block);

/// Reads a block from its lowest bit on.
class BlockBits {
 public:
  explicit BlockBits(const char* block) { std::memcpy(words_, block, sizeof words_); }

  /// Up to 31 bits.
  int take(int count) {
    if (count == 0) return 0;
    const int value = int(words_[0] & ((1u << count) - 1));
    words_[0] = words_[0] >> count | words_[1] << (64 - count);
    words_[1] >>= count;
    return value;
  }

 private:
  uint64_t words_[2];
};

/// Widens a value by repeating its bits, so that the largest stays the largest.
constexpr int replicate_bits(int value, int bits, int new_bits) {
  int result = value << (new_bits - bits);
  for (int filled = bits; filled < new_bits; filled *= 2) result |= result >> filled;
  return result;
}

}  // namespace raykiln
