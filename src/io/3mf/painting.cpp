#include "io/3mf/painting.h"

#include <charconv>

namespace raykiln::threemf {
namespace {

using Barycentrics = std::array<dvec3, 3>;

/// The code is read from its last hexadecimal digit. A node's low two bits count its split sides. The high
/// two are the corner that the split starts from or, in a leaf, the filament, where 3 means that more digits
/// follow.
class PaintingDecoder {
 public:
  explicit PaintingDecoder(std::string_view code) : rest_(code) {}

  bool decode(const Barycentrics& corners, int depth) {
    constexpr int deepest = 64;
    const int node = next_digit();
    if (node < 0 || depth > deepest) return false;
    const int splits = node & 3, high = node >> 2;
    if (splits == 0) return add_leaf(corners, high);
    const dvec3 a = corners[high % 3], b = corners[(high + 1) % 3], c = corners[(high + 2) % 3];
    const dvec3 ab = (a + b) / 2.0, bc = (b + c) / 2.0, ca = (c + a) / 2.0;
    const auto child = [&](const dvec3& x, const dvec3& y, const dvec3& z) {
      return decode({x, y, z}, depth + 1);
    };
    if (splits == 1) return child(bc, c, a) && child(a, b, bc);
    if (splits == 2) return child(b, c, ca) && child(ab, b, ca) && child(a, ab, ca);
    return child(ab, bc, ca) && child(bc, c, ca) && child(ab, b, bc) && child(a, ab, ca);
  }

  std::vector<PaintedPiece> pieces;

 private:
  /// Negative if there is none.
  int next_digit() {
    int digit = -1;
    if (rest_.empty()) return digit;
    std::from_chars(&rest_.back(), &rest_.back() + 1, digit, 16);
    rest_.remove_suffix(1);
    return digit;
  }

  bool add_leaf(const Barycentrics& corners, uint32_t filament) {
    for (int more = filament == 3 ? 15 : 0; more == 15; filament += more) {
      more = next_digit();
      if (more < 0) return false;
    }
    pieces.push_back({corners, filament});
    return true;
  }

  std::string_view rest_;
};

}  // namespace

std::vector<PaintedPiece> decode_painting(std::string_view code) {
  PaintingDecoder decoder(code);
  if (!decoder.decode({dvec3(1, 0, 0), dvec3(0, 1, 0), dvec3(0, 0, 1)}, 0)) return {};
  return std::move(decoder.pieces);
}

}  // namespace raykiln::threemf
