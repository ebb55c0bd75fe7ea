#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace raykiln {

/// As numpy.save writes them. `type` and `shape` are in Python's syntax.
template <class Number>
std::string npy_bytes(std::string_view type, std::string_view shape, const std::vector<Number>& values,
                      bool is_fortran = false) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}", type,
                                         is_fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY\1\0\x76\0", 10) + fmt::format("{:117}\n", header) +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
}

}  // namespace raykiln
