#pragma once

#include <span>
#include <string>
#include <vector>

namespace raykiln {

/// One number's format.
struct Scalar {
  /// As NumberType::Kind, and then records, which are left as they are.
  enum class Kind { signed_integer, unsigned_integer, floating, record };

  Kind kind = Kind::floating;
  size_t bytes = 4;

  /// As NumPy calls it.
  std::string name() const;
  bool operator==(const Scalar&) const = default;
};

/// Little-endian, with the last axis varying fastest.
struct NumberArray {
  Scalar scalar;
  std::vector<size_t> shape;
  std::string bytes;

  size_t count() const { return bytes.size() / scalar.bytes; }
  double at(size_t index) const;
  /// "(3, 4)".
  std::string shape_text() const;
};

/// Throws an Error if an integer cannot hold one of the values.
NumberArray converted(const NumberArray& array, Scalar scalar);

}  // namespace raykiln
