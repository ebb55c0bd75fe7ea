#pragma once

#include "io/model/polygons.h"

namespace raykiln::obj {

/// A line of ZBrush's vertex colours: eight hexadecimal digits a vertex, for mask, red, green and blue.
struct PolypaintLine {
  size_t vertices_before = 0;
  std::string digits;
};

/// Each block of lines colours the vertices that come just before it. False if one is damaged.
bool apply_polypaint(std::span<const PolypaintLine> lines, VertexPool& pool);

}  // namespace raykiln::obj
