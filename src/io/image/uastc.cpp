// UASTC, Rich Geldreich's subset of ASTC.
#include <algorithm>
#include <bit>
#include <span>
#include <string_view>

#include "io/image/block_codecs.h"

namespace raykiln {
namespace {

/// Each texel's subset, row by row.
using UastcPatterns = std::span<const std::string_view>;
constexpr std::string_view uastc_whole[] = {"0000000000000000"};
constexpr std::string_view uastc_halves[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"};
constexpr std::string_view uastc_halves_of_mode_7[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"};
constexpr std::string_view uastc_thirds[] = {"0000000011221122", "1111111100002222", "1111000000002222",
                                             "1111222200000000", "1120112011201120", "0112011201120112",
                                             "0211021102110211", "2000200021112111", "2012201220122012",
                                             "1111000022221111", "0022001100110022"};

struct UastcMode {
  int code, code_bits;
  int hint_bits;  ///< They only help transcoders.
  UastcPatterns patterns;
  int subsets, planes;
  int channels;  ///< Two are luminance and alpha. None is a block of one colour.
  int endpoint_bits;
  int radix;  ///< Of the digit above an endpoint's bits: 3 for a trit, 5 for a quint, or 1.
  int weight_bits;
};

constexpr UastcMode uastc_modes[] = {
    {0x01, 4, 15, uastc_whole, 1, 1, 3, 6, 3, 4},  {0x35, 6, 15, uastc_whole, 1, 1, 3, 8, 1, 2},
    {0x1D, 5, 15, uastc_halves, 2, 1, 3, 4, 1, 3}, {0x03, 5, 15, uastc_thirds, 3, 1, 3, 2, 3, 2},
    {0x13, 5, 15, uastc_halves, 2, 1, 3, 3, 5, 2}, {0x0B, 5, 15, uastc_whole, 1, 1, 3, 8, 1, 3},
    {0x1B, 5, 15, uastc_whole, 1, 2, 3, 5, 5, 2},  {0x07, 5, 15, uastc_halves_of_mode_7, 2, 1, 3, 3, 5, 2},
    {0x17, 5, 0, uastc_whole, 1, 1, 0, 8, 1, 0},   {0x0F, 5, 23, uastc_halves, 2, 1, 4, 4, 1, 2},
    {0x02, 3, 17, uastc_whole, 1, 1, 4, 4, 3, 4},  {0x00, 2, 17, uastc_whole, 1, 2, 4, 4, 3, 2},
    {0x06, 3, 17, uastc_whole, 1, 1, 4, 6, 3, 3},  {0x1F, 5, 23, uastc_whole, 1, 2, 4, 8, 1, 1},
    {0x0D, 5, 23, uastc_whole, 1, 1, 4, 8, 1, 2},  {0x05, 7, 23, uastc_whole, 1, 1, 2, 8, 1, 4},
    {0x15, 6, 23, uastc_halves, 2, 1, 2, 8, 1, 2}, {0x25, 6, 23, uastc_whole, 1, 2, 2, 8, 1, 2},
    {0x09, 4, 15, uastc_whole, 1, 1, 3, 5, 1, 5}};

/// ASTC's unquantization, for the ranges that UASTC uses. The lowest bit mirrors the value.
int unquantize_uastc_endpoint(int digit, int value, int bits) {
  const int upper = value >> 1, mirror = value & 1 ? 0x1FF : 0;
  const int wide = bits == 2   ? 93 * digit + 0x116 * upper
                   : bits == 3 ? 26 * digit + (upper << 7 | upper << 1 | upper >> 1)
                   : bits == 4 ? 22 * digit + (upper << 6 | upper)
                   : bits == 5 ? 6 * digit + (upper << 5 | upper >> 3)
                               : 5 * digit + (upper << 4 | upper >> 4);
  return (mirror & 0x80) | (wide ^ mirror) >> 2;
}

/// Two for each subset.
std::array<ivec4, 6> read_uastc_endpoints(BlockBits& bits, const UastcMode& mode) {
  const int count = 2 * mode.subsets * mode.channels, group = mode.radix == 3 ? 5 : 3;
  std::array<int, 18> digits{};
  for (int first = 0; first < count && mode.radix > 1; first += group) {
    const int end = std::min(first + group, count);
    unsigned range = 1;
    for (int i = first; i < end; ++i) range *= mode.radix;
    for (int i = first, packed = bits.take(int(std::bit_width(range - 1))); i < end;
         ++i, packed /= mode.radix)
      digits[i] = packed % mode.radix;
  }
  std::array<ivec4, 6> ends;
  ends.fill(ivec4(255));
  for (int i = 0; i < count; ++i) {
    const int value = bits.take(mode.endpoint_bits);
    ends[i / (2 * mode.channels) * 2 + i % 2][i / 2 % mode.channels] =
        mode.radix > 1 ? unquantize_uastc_endpoint(digits[i], value, mode.endpoint_bits)
                       : replicate_bits(value, mode.endpoint_bits, 8);
  }
  if (mode.channels == 2)
    for (ivec4& end : ends) end = {end.x, end.x, end.x, end.y};
  return ends;
}

TexelBlock<u8vec4> block_of_color(u8vec4 color) {
  TexelBlock<u8vec4> texels;
  texels.fill(color);
  return texels;
}

}  // namespace

TexelBlock<u8vec4> decode_uastc_block(const char* block) {
  constexpr u8vec4 error_color(255, 0, 255, 255);
  const UastcMode* mode = std::ranges::find_if(
      uastc_modes, [&](const UastcMode& m) { return (block[0] & ((1 << m.code_bits) - 1)) == m.code; });
  if (mode == std::end(uastc_modes)) return block_of_color(error_color);
  BlockBits bits(block);
  bits.take(mode->code_bits + mode->hint_bits);
  if (mode->channels == 0) return block_of_color({bits.take(8), bits.take(8), bits.take(8), bits.take(8)});

  const size_t pattern = bits.take(int(std::bit_width(mode->patterns.size() - 1)));
  if (pattern >= mode->patterns.size()) return block_of_color(error_color);
  const int second_plane_channel = mode->planes == 1 ? -1 : mode->channels == 2 ? 3 : bits.take(2);
  const std::array<ivec4, 6> ends = read_uastc_endpoints(bits, *mode);

  TexelBlock<u8vec4> texels;
  std::array<bool, 3> has_begun{};
  for (int i = 0; i < 16; ++i) {
    const int subset = mode->patterns[pattern][i] - '0';
    // A subset's first texel lacks the top bit of its weights.
    const int weight_bits = mode->weight_bits - !has_begun[subset];
    has_begun[subset] = true;
    const auto next_weight = [&] {
      const int weight = replicate_bits(bits.take(weight_bits), mode->weight_bits, 6);
      return weight + (weight > 32);
    };
    ivec4 weights(next_weight());
    if (second_plane_channel >= 0) weights[second_plane_channel] = next_weight();
    texels[i] = (257 * (ends[2 * subset] * (64 - weights) + ends[2 * subset + 1] * weights) + 32) >> 14;
  }
  return texels;
}

}  // namespace raykiln
