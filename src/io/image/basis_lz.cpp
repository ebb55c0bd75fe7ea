// ETC1S blocks under BasisLZ, from the appendices of the KTX 2.0 specification. Each block is an index into
// a codebook of endpoints and one into a codebook of selectors.
#include "io/image/basis_lz.h"

#include <utility>

#include "core/error.h"
#include "io/image/blocks.h"

namespace raykiln {
namespace {

struct DamagedBasisData : std::exception {};

void require_of_basis_data(bool holds) {
  if (!holds) throw DamagedBasisData();
}

/// Reads from the lowest bit of each byte on.
class BasisBits {
 public:
  explicit BasisBits(std::string_view bytes) : bytes_(bytes) {}

  uint32_t next() {
    require_of_basis_data(position_ / 8 < bytes_.size());
    const uint32_t bit = uint8_t(bytes_[position_ / 8]) >> position_ % 8 & 1;
    ++position_;
    return bit;
  }
  uint32_t take(int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; ++i) value |= next() << i;
    return value;
  }
  /// A number in groups of bits, each followed by whether there is another.
  uint64_t take_groups(int group_bits) {
    uint64_t value = 0;
    for (int shift = 0; shift < 32; shift += group_bits) {
      value |= uint64_t(take(group_bits)) << shift;
      if (!next()) return value;
    }
    throw DamagedBasisData();
  }
  /// Only at the start of a byte.
  std::string_view take_bytes(size_t count) {
    require_of_basis_data(count <= bytes_.size() - position_ / 8);
    return bytes_.substr(std::exchange(position_, position_ + 8 * count) / 8, count);
  }

 private:
  std::string_view bytes_;
  size_t position_ = 0;
};

/// A canonical Huffman code, as in Deflate.
class BasisHuffman {
 public:
  explicit BasisHuffman(BasisBits& bits) : BasisHuffman(read_lengths(bits)) {}

  uint32_t decode(BasisBits& bits) const {
    // `code` counts from the first code of the length so far.
    uint32_t code = 0, first_symbol = 0;
    for (const uint32_t count : counts_) {
      code = 2 * code + bits.next();
      if (code < count) return symbols_[first_symbol + code];
      code -= count;
      first_symbol += count;
    }
    throw DamagedBasisData();
  }

 private:
  explicit BasisHuffman(const std::vector<uint8_t>& lengths) {
    for (size_t length = 1; length <= counts_.size(); ++length)
      for (size_t symbol = 0; symbol < lengths.size(); ++symbol)
        if (lengths[symbol] == length) {
          symbols_.push_back(uint16_t(symbol));
          ++counts_[length - 1];
        }
  }

  static std::vector<uint8_t> read_lengths(BasisBits& bits) {
    constexpr uint8_t order[] = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    const size_t symbols = bits.take(14);
    if (symbols == 0) return {};
    std::vector<uint8_t> lengths(std::size(order));
    const size_t given = bits.take(5);
    require_of_basis_data(given <= lengths.size());
    for (size_t i = 0; i < given; ++i) lengths[order[i]] = bits.take(3);
    const BasisHuffman length_code(lengths);

    // Symbols 17 and 18 are runs of zeros, and 19 and 20 repeat the last length.
    constexpr int shortest_runs[] = {3, 11, 3, 7}, run_bits[] = {3, 7, 2, 7};
    for (lengths.clear(); lengths.size() < symbols;) {
      const uint32_t symbol = length_code.decode(bits);
      require_of_basis_data(symbol < 19 || !lengths.empty());
      const uint8_t length = symbol < 17 ? symbol : symbol < 19 ? 0 : lengths.back();
      const size_t run = symbol < 17 ? 1 : shortest_runs[symbol - 17] + bits.take(run_bits[symbol - 17]);
      lengths.insert(lengths.end(), run, length);
    }
    require_of_basis_data(lengths.size() == symbols);
    return lengths;
  }

  std::array<uint32_t, 16> counts_{};  ///< Of the codes of each length, from 1 on.
  std::vector<uint16_t> symbols_;      ///< In the order of their codes.
};

/// The four colours that a block's selectors choose from.
using Etc1sPalette = std::array<u8vec4, 4>;

std::vector<Etc1sPalette> read_etc1s_endpoints(BasisBits bits, size_t count) {
  constexpr int modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                   {18, 60}, {24, 80}, {33, 106}, {47, 183}};
  const std::array color_codes{BasisHuffman(bits), BasisHuffman(bits), BasisHuffman(bits)};
  const BasisHuffman intensity_code(bits);
  const bool is_grey = bits.next();
  std::vector<Etc1sPalette> palettes(count);
  ivec3 color(16);
  uint32_t intensity = 0;
  for (Etc1sPalette& palette : palettes) {
    intensity = (intensity + intensity_code.decode(bits)) % 8;
    for (int channel = 0; channel < (is_grey ? 1 : 3); ++channel) {
      int& value = color[channel];
      value = (value + int(color_codes[value < 10 ? 0 : value < 22 ? 1 : 2].decode(bits))) % 32;
    }
    if (is_grey) color = ivec3(color.x);
    const auto [small, large] = modifiers[intensity];
    const auto shifted = [&](int by) { return u8vec4(clamp((color << 3 | color >> 2) + by, 0, 255), 255); };
    palette = {shifted(-large), shifted(-small), shifted(small), shifted(large)};
  }
  return palettes;
}

/// Two bits a texel.
std::vector<uint32_t> read_etc1s_selectors(BasisBits bits, size_t count) {
  require_of_basis_data(bits.take(2) == 0);
  std::vector<uint32_t> selectors(count);
  if (bits.next()) {
    for (uint32_t& selector : selectors) selector = bits.take(32);
    return selectors;
  }
  const BasisHuffman difference_code(bits);
  selectors[0] = bits.take(32);
  for (size_t i = 1; i < count; ++i) {
    selectors[i] = selectors[i - 1];
    for (int row = 0; row < 4; ++row) selectors[i] ^= (difference_code.decode(bits) & 255) << 8 * row;
  }
  return selectors;
}

struct Etc1sTables {
  explicit Etc1sTables(BasisBits bits)
      : prediction(bits),
        endpoint_step(bits),
        selector(bits),
        selector_run(bits),
        history_size(bits.take(13)) {}

  BasisHuffman prediction, endpoint_step, selector, selector_run;
  uint32_t history_size;
};

struct Etc1sBlock {
  uint16_t endpoint, selector;
};

class Etc1sSliceReader {
 public:
  Etc1sSliceReader(std::string_view bytes, const Etc1sTables& tables, uint32_t endpoints, uint32_t selectors)
      : bits_(bytes),
        tables_(tables),
        endpoints_(endpoints),
        selectors_(selectors),
        history_(tables.history_size),
        rover_(history_.size() / 2) {}

  std::vector<Etc1sBlock> read(ivec2 count) {
    enum { from_left, from_above, from_above_left, from_step };
    std::vector<Etc1sBlock> blocks;
    // One symbol tells 2 x 2 blocks where their endpoints come from.
    std::vector<uint8_t> predictions((count.x + 1) / 2);
    uint32_t endpoint = 0;
    for (int y = 0; y < count.y; ++y)
      for (int x = 0; x < count.x; ++x) {
        if (x % 2 == 0 && y % 2 == 0) predictions[x / 2] = next_predictions();
        const int source = predictions[x / 2] >> (4 * (y % 2) + 2 * (x % 2)) & 3;
        if (source == from_step) {
          endpoint = (endpoint + tables_.endpoint_step.decode(bits_)) % endpoints_;
        } else {
          const int left = source != from_above, up = source != from_left;
          require_of_basis_data(x >= left && y >= up);
          endpoint = blocks[blocks.size() - left - up * count.x].endpoint;
        }
        blocks.push_back({uint16_t(endpoint), next_selector()});
      }
    return blocks;
  }

 private:
  uint8_t next_predictions() {
    if (prediction_run_ > 0)
      --prediction_run_;
    else if (const uint32_t symbol = tables_.prediction.decode(bits_); symbol < 256)
      predictions_ = symbol;
    else
      prediction_run_ = bits_.take_groups(4) + 2;
    return predictions_;
  }

  /// Symbols past the codebook pick from the recent selectors. The last starts a run of the first of those.
  uint16_t next_selector() {
    uint32_t symbol = selectors_;
    if (selector_run_ > 0) {
      --selector_run_;
    } else if (symbol = tables_.selector.decode(bits_); symbol == selectors_ + history_.size()) {
      const uint32_t run = tables_.selector_run.decode(bits_);
      selector_run_ = (run == 63 ? bits_.take_groups(7) : run) + 2;
      symbol = selectors_;
    }
    if (symbol >= selectors_) {
      const size_t place = symbol - selectors_;
      require_of_basis_data(place < history_.size());
      std::swap(history_[place], history_[place / 2]);
      return history_[place / 2];
    }
    if (!history_.empty()) {
      history_[rover_] = symbol;
      if (++rover_ == history_.size()) rover_ = history_.size() / 2;
    }
    return symbol;
  }

  BasisBits bits_;
  const Etc1sTables& tables_;
  uint32_t endpoints_, selectors_;
  std::vector<uint16_t> history_;
  size_t rover_;
  uint8_t predictions_ = 0;
  uint64_t prediction_run_ = 0, selector_run_ = 0;
};

ByteImage decode_etc1s_image(BasisBits global, size_t image_count, std::string_view level, ivec2 size) {
  constexpr size_t image_description_bytes = 20;
  const uint32_t endpoint_count = global.take(16), selector_count = global.take(16);
  const uint32_t endpoint_bytes = global.take(32), selector_bytes = global.take(32),
                 table_bytes = global.take(32);
  require_of_basis_data(endpoint_count > 0 && selector_count > 0);
  global.take(32);  // The length of data for extensions.
  BasisBits description(global.take_bytes(image_count * image_description_bytes));
  const auto palettes = read_etc1s_endpoints(BasisBits(global.take_bytes(endpoint_bytes)), endpoint_count);
  const auto selectors = read_etc1s_selectors(BasisBits(global.take_bytes(selector_bytes)), selector_count);
  const Etc1sTables tables(BasisBits(global.take_bytes(table_bytes)));

  description.take(32);  // Its flags, which concern the later frames of a video.
  const auto next_slice = [&]() -> std::vector<Etc1sBlock> {
    const size_t offset = description.take(32), length = description.take(32);
    if (length == 0) return {};
    require_of_basis_data(offset + length <= level.size());
    return Etc1sSliceReader(level.substr(offset, length), tables, endpoint_count, selector_count)
        .read((size + 3) / 4);
  };
  const std::vector<Etc1sBlock> colors = next_slice(), alphas = next_slice();
  require_of_basis_data(!colors.empty());
  const auto color_of = [&](Etc1sBlock block, int texel) {
    return palettes[block.endpoint][selectors[block.selector] >> 2 * texel & 3];
  };
  return assemble_blocks(size, [&](size_t index) {
    TexelBlock<u8vec4> texels;
    for (int i = 0; i < 16; ++i) {
      texels[i] = color_of(colors[index], i);
      if (!alphas.empty()) texels[i].w = color_of(alphas[index], i).y;
    }
    return texels;
  });
}

}  // namespace

ByteImage decode_basis_lz(std::string_view global_data, size_t image_count, std::string_view level,
                          ivec2 size, std::string_view name) {
  try {
    return decode_etc1s_image(BasisBits(global_data), image_count, level, size);
  } catch (const DamagedBasisData&) {
    throw Error("{}: its ETC1S data is damaged", name);
  }
}

}  // namespace raykiln
