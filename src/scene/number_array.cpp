#include "scene/number_array.h"

#include <fmt/ranges.h>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "core/error.h"

namespace raykiln {

std::string Scalar::name() const {
  return kind == Kind::record ? "records"
                              : fmt::format("{}{}", std::array{"int", "uint", "float"}[int(kind)], 8 * bytes);
}

double NumberArray::at(size_t index) const {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * scalar.bytes], scalar.bytes);
  const size_t unused = 64 - 8 * scalar.bytes;
  if (scalar.kind == Scalar::Kind::signed_integer) return double(int64_t(bits << unused) >> unused);
  if (scalar.kind == Scalar::Kind::unsigned_integer) return double(bits);
  if (scalar.bytes == 2) return glm::unpackHalf1x16(uint16_t(bits));
  return scalar.bytes == 4 ? std::bit_cast<float>(uint32_t(bits)) : std::bit_cast<double>(bits);
}

std::string NumberArray::shape_text() const {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

NumberArray converted(const NumberArray& array, Scalar scalar) {
  if (array.scalar == scalar || array.scalar.kind == Scalar::Kind::record) return array;
  NumberArray result{scalar, array.shape, std::string(array.count() * scalar.bytes, '\0')};
  const bool is_signed = scalar.kind == Scalar::Kind::signed_integer;
  // Beyond 53 bits, the double that carries the value may have rounded it.
  const double end = std::ldexp(1.0, std::min(int(8 * scalar.bytes) - is_signed, 53));
  for (size_t i = 0; i < array.count(); ++i) {
    const double value = array.at(i);
    if (scalar.kind != Scalar::Kind::floating &&
        !(value == std::floor(value) && value >= (is_signed ? -end : 0) && value < end))
      throw Error("its {} value {} does not fit {}", array.scalar.name(), value, scalar.name());
    const uint64_t bits = scalar.kind != Scalar::Kind::floating ? uint64_t(int64_t(value))
                          : scalar.bytes == 4                   ? std::bit_cast<uint32_t>(float(value))
                                                                : std::bit_cast<uint64_t>(value);
    std::memcpy(&result.bytes[i * scalar.bytes], &bits, scalar.bytes);
  }
  return result;
}

}  // namespace raykiln
