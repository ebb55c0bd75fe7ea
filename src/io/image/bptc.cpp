// BC6H and BC7.
#include <algorithm>
#include <glm/packing.hpp>
#include <sstream>
#include <vector>

#include "io/image/block_codecs.h"

namespace raykiln {
namespace {

/// Each texel's subset, in one bit or two, from the lowest on.
constexpr uint16_t bptc_two_subsets[64] = {
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr uint32_t bptc_three_subsets[64] = {
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/// The texels whose index lacks its top bit, besides the first: of two subsets, and twice of three.
constexpr uint8_t bptc_anchors[3][64] = {
    {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
     8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
     2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15},
    {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
     6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
     15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3},
    {15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
     15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
     3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8}};

struct BptcPartition {
  int subsets, index;

  int subset_of(int texel) const {
    return subsets == 1   ? 0
           : subsets == 2 ? bptc_two_subsets[index] >> texel & 1
                          : int(bptc_three_subsets[index] >> 2 * texel & 3);
  }
  bool is_anchor(int texel) const {
    return texel == 0 || (subsets == 2 && texel == bptc_anchors[0][index]) ||
           (subsets == 3 && (texel == bptc_anchors[1][index] || texel == bptc_anchors[2][index]));
  }
  /// The second endpoint's share in each texel, from 0 to 64.
  TexelBlock<int> read_weights(BlockBits& bits, int index_bits) const {
    const int largest = (1 << index_bits) - 1;
    TexelBlock<int> weights;
    for (int i = 0; i < 16; ++i)
      weights[i] = (64 * bits.take(index_bits - is_anchor(i)) + largest / 2) / largest;
    return weights;
  }
};

int bptc_mix(int first, int second, int weight) {
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

/// But for the first, these count bits.
struct Bc7Mode {
  int subsets, partition, rotation, index_choice, color, alpha, endpoint_parity, subset_parity, index,
      second_index;
};
constexpr Bc7Mode bc7_modes[8] = {{3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                  {3, 6, 0, 0, 5, 0, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                  {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                  {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}};

std::array<ivec4, 6> read_bc7_endpoints(BlockBits& bits, const Bc7Mode& mode) {
  std::array<ivec4, 6> ends{};
  const ivec4 depths(mode.color, mode.color, mode.color, mode.alpha);
  for (int channel = 0; channel < 4; ++channel)
    for (int i = 0; i < 2 * mode.subsets; ++i) ends[i][channel] = bits.take(depths[channel]);
  const int parity_bits = mode.endpoint_parity + mode.subset_parity;
  for (int i = 0, parity = 0; i < 2 * mode.subsets; ++i) {
    if (mode.endpoint_parity || i % 2 == 0) parity = bits.take(parity_bits);
    for (int channel = 0; channel < 4; ++channel) {
      int& value = ends[i][channel];
      value = depths[channel]
                  ? replicate_bits(value << parity_bits | parity, depths[channel] + parity_bits, 8)
                  : 255;
    }
  }
  return ends;
}

/// By the mode's number, where its bits go in the order of the block: channel, endpoint w to z, and bits.
constexpr std::pair<int, const char*> bc6h_layouts[] = {
    {0, "gy4 by4 bz4 rw0-9 gw0-9 bw0-9 rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3 ry0-4 bz2 rz0-4 bz3"},
    {1,
     "gy5 gz4-5 rw0-6 bz0-1 by4 gw0-6 by5 bz2 gy4 bw0-6 bz3 bz5-4 rx0-5 gy0-3 gx0-5 gz0-3 bx0-5 by0-3 ry0-5 "
     "rz0-5"},
    {2, "rw0-9 gw0-9 bw0-9 rx0-4 rw10 gy0-3 gx0-3 gw10 bz0 gz0-3 bx0-3 bw10 bz1 by0-3 ry0-4 bz2 rz0-4 bz3"},
    {6,
     "rw0-9 gw0-9 bw0-9 rx0-3 rw10 gz4 gy0-3 gx0-4 gw10 gz0-3 bx0-3 bw10 bz1 by0-3 ry0-3 bz0 bz2 rz0-3 gy4 "
     "bz3"},
    {10,
     "rw0-9 gw0-9 bw0-9 rx0-3 rw10 by4 gy0-3 gx0-3 gw10 bz0 gz0-3 bx0-4 bw10 by0-3 ry0-3 bz1-2 rz0-3 bz4-3"},
    {14, "rw0-8 by4 gw0-8 gy4 bw0-8 bz4 rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3 ry0-4 bz2 rz0-4 bz3"},
    {18, "rw0-7 gz4 by4 gw0-7 bz2 gy4 bw0-7 bz3-4 rx0-5 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3 ry0-5 rz0-5"},
    {22,
     "rw0-7 bz0 by4 gw0-7 gy5-4 bw0-7 gz5 bz4 rx0-4 gz4 gy0-3 gx0-5 gz0-3 bx0-4 bz1 by0-3 ry0-4 bz2 rz0-4 "
     "bz3"},
    {26,
     "rw0-7 bz1 by4 gw0-7 by5 gy4 bw0-7 bz5-4 rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-5 by0-3 ry0-4 bz2 rz0-4 "
     "bz3"},
    {30,
     "rw0-5 gz4 bz0-1 by4 gw0-5 gy5 by5 bz2 gy4 bw0-5 gz5 bz3 bz5-4 rx0-5 gy0-3 gx0-5 gz0-3 bx0-5 by0-3 "
     "ry0-5 rz0-5"},
    {3, "rw0-9 gw0-9 bw0-9 rx0-9 gx0-9 bx0-9"},
    {7, "rw0-9 gw0-9 bw0-9 rx0-8 rw10 gx0-8 gw10 bx0-8 bw10"},
    {11, "rw0-9 gw0-9 bw0-9 rx0-7 rw11-10 gx0-7 gw11-10 bx0-7 bw11-10"},
    {15, "rw0-9 gw0-9 bw0-9 rx0-3 rw15-10 gx0-3 gw15-10 bx0-3 bw15-10"}};

struct Bc6hMode {
  struct Bit {
    int endpoint, channel, place;
  };
  std::vector<Bit> bits;  ///< None for a reserved mode.
  std::array<ivec3, 4> depths{};
};

std::array<Bc6hMode, 32> expand_bc6h_layouts() {
  std::array<Bc6hMode, 32> modes;
  for (const auto& [number, layout] : bc6h_layouts) {
    std::istringstream fields(layout);
    for (std::string field; fields >> field;) {
      const int channel = int(std::string_view("rgb").find(field[0])), endpoint = field[1] - 'w';
      const size_t dash = field.find('-');
      const int first = std::stoi(field.substr(2));
      const int last = dash == std::string::npos ? first : std::stoi(field.substr(dash + 1));
      for (int i = 0; i <= std::abs(last - first); ++i) {
        modes[number].bits.push_back({endpoint, channel, last < first ? first - i : first + i});
        ++modes[number].depths[endpoint][channel];
      }
    }
  }
  return modes;
}

int sign_extended(int value, int bits) { return (value ^ 1 << (bits - 1)) - (1 << (bits - 1)); }

/// To 16 bits, or to 15 and a sign.
int widen_bc6h_endpoint(int value, int bits, bool is_signed) {
  if (is_signed) value = sign_extended(value, bits);
  if (bits == 16 || value == 0) return value;
  const int size = std::abs(value), size_bits = bits - is_signed, wide_bits = 16 - is_signed;
  const int wide =
      size >= (1 << size_bits) - 1 ? (1 << wide_bits) - 1 : (2 * size + 1) << (wide_bits - 1) >> size_bits;
  return value < 0 ? -wide : wide;
}

}  // namespace

TexelBlock<u8vec4> decode_bc7_block(const char* block) {
  TexelBlock<u8vec4> texels{};
  BlockBits bits(block);
  const Bc7Mode* mode = std::ranges::find_if(bc7_modes, [&](const Bc7Mode&) { return bits.take(1) == 1; });
  if (mode == std::end(bc7_modes)) return texels;
  const BptcPartition partition{mode->subsets, bits.take(mode->partition)};
  const int rotation = bits.take(mode->rotation), swaps_indices = bits.take(mode->index_choice);
  const std::array<ivec4, 6> ends = read_bc7_endpoints(bits, *mode);
  TexelBlock<int> color_weights = partition.read_weights(bits, mode->index);
  TexelBlock<int> alpha_weights =
      mode->second_index ? partition.read_weights(bits, mode->second_index) : color_weights;
  if (swaps_indices) std::swap(color_weights, alpha_weights);
  for (int i = 0; i < 16; ++i) {
    const ivec4* pair = &ends[2 * partition.subset_of(i)];
    for (int channel = 0; channel < 4; ++channel)
      texels[i][channel] =
          bptc_mix(pair[0][channel], pair[1][channel], (channel < 3 ? color_weights : alpha_weights)[i]);
    if (rotation) std::swap(texels[i][3], texels[i][rotation - 1]);
  }
  return texels;
}

TexelBlock<vec4> decode_bc6h_block(const char* block, bool is_signed) {
  static const std::array<Bc6hMode, 32> modes = expand_bc6h_layouts();
  TexelBlock<vec4> texels;
  texels.fill({0, 0, 0, 1});
  BlockBits bits(block);
  int number = bits.take(2);
  if (number > 1) number |= bits.take(3) << 2;
  const Bc6hMode& mode = modes[number];
  if (mode.bits.empty()) return texels;

  std::array<ivec3, 4> ends{};
  for (const auto& [endpoint, channel, place] : mode.bits) ends[endpoint][channel] |= bits.take(1) << place;
  const BptcPartition partition = mode.depths[2].x ? BptcPartition{2, bits.take(5)} : BptcPartition{1, 0};
  const int depth = mode.depths[0].x;
  const ivec3 base = ends[0];
  for (int i = 0; i < 2 * partition.subsets; ++i)
    for (int channel = 0; channel < 3; ++channel) {
      int& value = ends[i][channel];
      // An endpoint with fewer bits than the first is a difference from it.
      if (const int own = mode.depths[i][channel]; own < depth)
        value = (base[channel] + sign_extended(value, own)) & ((1 << depth) - 1);
      value = widen_bc6h_endpoint(value, depth, is_signed);
    }

  const TexelBlock<int> weights = partition.read_weights(bits, partition.subsets == 2 ? 3 : 4);
  for (int i = 0; i < 16; ++i) {
    const ivec3* pair = &ends[2 * partition.subset_of(i)];
    for (int channel = 0; channel < 3; ++channel) {
      const int mixed = bptc_mix(pair[0][channel], pair[1][channel], weights[i]);
      const unsigned size = std::abs(mixed) * 31 >> (is_signed ? 5 : 6);
      const unsigned half = mixed < 0 && size > 0 ? 0x8000 | size : size;
      texels[i][channel] = glm::unpackHalf2x16(half).x;
    }
  }
  return texels;
}

}  // namespace raykiln
