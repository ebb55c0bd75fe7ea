#include "io/gltf/meshopt_codec.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

namespace raykiln::gltf {
namespace {

constexpr size_t group_size = 16, max_block_elements = 256, max_block_bytes = 8192, min_tail_bytes = 24;

/// The deltas of one byte of each element of a block.
using DeltaPlane = std::array<uint8_t, max_block_elements>;

/// Reads zeros past the end, and remembers that it did.
class PackedBytes {
 public:
  explicit PackedBytes(std::string_view bytes) : bytes_(bytes) {}

  size_t skip(size_t count) { return (position_ += count) - count; }
  uint8_t at(size_t position) const { return position < bytes_.size() ? bytes_[position] : 0; }
  uint8_t next() { return at(position_++); }
  /// One of the two-bit numbers that start at `position`.
  unsigned two_bits(size_t position, size_t index) const {
    return at(position + index / 4) >> index % 4 * 2 & 3;
  }

  bool has_overrun() const { return position_ > bytes_.size(); }
  bool is_at_end() const { return position_ == bytes_.size(); }

 private:
  std::string_view bytes_;
  size_t position_ = 0;
};

/// Fields of `bits` each, where all ones stands for a whole byte that follows the fields.
void read_delta_group(PackedBytes& bytes, unsigned bits, uint8_t* deltas) {
  if (bits == 0) return;
  const size_t fields = bytes.skip(group_size * bits / 8);
  const unsigned sentinel = (1u << bits) - 1;
  for (unsigned i = 0; i < group_size; ++i) {
    const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const unsigned field = bytes.at(fields + i * bits / 8) >> shift & sentinel;
    deltas[i] = field == sentinel && bits < 8 ? bytes.next() : field;
  }
}

DeltaPlane read_delta_plane(PackedBytes& bytes, unsigned control, size_t count) {
  constexpr unsigned all_zero = 2, literal = 3, bit_lengths[] = {0, 1, 2, 4, 8};
  DeltaPlane deltas{};
  if (control == literal) {
    std::generate_n(deltas.begin(), count, [&] { return bytes.next(); });
  } else if (control != all_zero) {
    const size_t groups = (count + group_size - 1) / group_size, header = bytes.skip((groups + 3) / 4);
    for (size_t group = 0; group < groups; ++group)
      read_delta_group(bytes, bit_lengths[control + bytes.two_bits(header, group)],
                       &deltas[group * group_size]);
  }
  return deltas;
}

/// Adds zigzag deltas to each lane of `bits` bits.
template <unsigned bits>
uint32_t add_deltas(uint32_t previous, uint32_t deltas) {
  constexpr uint32_t mask = (1u << bits) - 1;
  uint32_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += bits) {
    const uint32_t zigzag = deltas >> shift & mask;
    const uint32_t delta = zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1;
    sum |= (((previous >> shift) + delta) & mask) << shift;
  }
  return sum;
}

bool is_channel_mode(uint8_t mode) { return mode <= 1 || (mode & 15) == 2; }

uint32_t next_channel_value(uint32_t previous, uint32_t deltas, uint8_t mode) {
  if (mode == 0) return add_deltas<8>(previous, deltas);
  if (mode == 1) return add_deltas<16>(previous, deltas);
  return previous ^ std::rotr(deltas, mode >> 4);
}

template <class Unsigned>
void decode_colors(std::span<char> elements) {
  using Signed = std::make_signed_t<Unsigned>;
  constexpr int64_t white = std::numeric_limits<Unsigned>::max();
  std::array<Unsigned, 4> color{};
  for (size_t at = 0; at + sizeof color <= elements.size(); at += sizeof color) {
    std::memcpy(color.data(), &elements[at], sizeof color);
    // Alpha's highest bit marks the precision of all four.
    const int most = (1 << std::bit_width(color[3] | 1u)) - 1, alpha = color[3] & most >> 1;
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): the chroma is a signed number.
    const int luma = color[0], orange = Signed(color[1]), green = Signed(color[2]);
    const std::array rgba{luma + orange - green, luma + green, luma - orange - green,
                          alpha << 1 | (alpha & 1)};
    for (size_t i = 0; i < 4; ++i) color[i] = (std::clamp(rgba[i], 0, most) * white + most / 2) / most;
    std::memcpy(&elements[at], color.data(), sizeof color);
  }
}

}  // namespace

bool decode_meshopt_version_1(std::string_view packed, size_t stride, std::span<char> elements) {
  // A channel is four bytes of an element.
  const size_t channels = stride / 4, padded_tail = std::max(stride + channels, min_tail_bytes);
  if (packed.size() < 1 + padded_tail) return false;
  const std::string_view modes = packed.substr(packed.size() - channels);
  if (!std::ranges::all_of(modes, is_channel_mode)) return false;
  std::array<uint32_t, 64> values{};
  std::memcpy(values.data(), modes.data() - stride, stride);

  PackedBytes bytes(packed.substr(1, packed.size() - 1 - padded_tail));
  const size_t total = elements.size() / stride;
  const size_t block_size = std::min(max_block_bytes / stride / group_size * group_size, max_block_elements);
  for (size_t first = 0; first < total && !bytes.has_overrun(); first += block_size) {
    const size_t count = std::min(block_size, total - first), controls = bytes.skip(channels);
    for (size_t channel = 0; channel < channels; ++channel) {
      std::array<DeltaPlane, 4> planes{};
      for (size_t byte = 0; byte < 4; ++byte)
        planes[byte] = read_delta_plane(bytes, bytes.two_bits(controls + channel, byte), count);
      for (size_t i = 0; i < count; ++i) {
        const uint32_t deltas =
            planes[0][i] | planes[1][i] << 8 | planes[2][i] << 16 | uint32_t(planes[3][i]) << 24;
        values[channel] = next_channel_value(values[channel], deltas, modes[channel]);
        std::memcpy(&elements[(first + i) * stride + 4 * channel], &values[channel], 4);
      }
    }
  }
  return bytes.is_at_end();
}

void apply_meshopt_color_filter(size_t stride, std::span<char> elements) {
  stride == 4 ? decode_colors<uint8_t>(elements) : decode_colors<uint16_t>(elements);
}

}  // namespace raykiln::gltf
