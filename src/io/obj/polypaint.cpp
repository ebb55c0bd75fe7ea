#include "io/obj/polypaint.h"

#include <algorithm>
#include <charconv>

#include "io/image/srgb.h"

namespace raykiln::obj {

bool apply_polypaint(std::span<const PolypaintLine> lines, VertexPool& pool) {
  constexpr size_t digits_a_vertex = 8;
  if (lines.empty()) return true;
  std::vector<vec4> colors(pool.positions.size(), vec4(1));
  size_t next = 0;
  while (!lines.empty()) {
    const size_t before = lines[0].vertices_before;
    std::string digits;
    for (; !lines.empty() && lines[0].vertices_before == before; lines = lines.subspan(1))
      digits += lines[0].digits;
    const size_t count = digits.size() / digits_a_vertex;
    next = std::max(next, before - std::min(before, count));
    if (digits.size() % digits_a_vertex != 0 || next + count > colors.size()) return false;
    for (size_t i = 0; i < count; ++i) {
      const char* start = &digits[i * digits_a_vertex];
      uint32_t bits = 0;
      if (std::from_chars(start, start + digits_a_vertex, bits, 16).ptr != start + digits_a_vertex)
        return false;
      colors[next++] = decode_srgb(vec4(bits >> 16 & 255, bits >> 8 & 255, bits & 255, 255) / 255.0f);
    }
  }
  pool.colors = std::move(colors);
  return true;
}

}  // namespace raykiln::obj
