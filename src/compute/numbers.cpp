#include "compute/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace raykiln {

std::optional<std::string> number_mismatch(const compute::Parameter& parameter,
                                           std::span<const double> values) {
  using Kind = compute::NumberType::Kind;
  const compute::NumberType& type = parameter.number;
  const auto count = [&](const char* kind) {
    return type.components == 1 ? fmt::format("one {}number", kind)
                                : fmt::format("{} {}numbers", type.components, kind);
  };
  if (type.kind == Kind::floating) {
    if (int(values.size()) != type.components) return count("");
    const bool overflows = type.bytes == 4 && std::any_of(values.begin(), values.end(), [](double value) {
                             return std::isfinite(value) && std::isinf(float(value));
                           });
    return overflows ? std::optional(count("") + " from -3.4e38 to 3.4e38") : std::nullopt;
  }
  if (int(values.size()) != type.components) return count("whole ");
  const bool is_signed = type.kind == Kind::signed_integer;
  // Beyond 53 bits, the double that carried the value may have rounded it.
  const int bits = parameter.type == "bool" ? 1 : std::min(8 * type.bytes - is_signed, 53);
  const double highest = std::ldexp(1.0, bits) - 1, lowest = is_signed ? -highest - (bits < 53) : 0;
  for (const double value : values)
    if (value != std::floor(value) || value < lowest || value > highest)
      return fmt::format("{} from {:.0f} to {:.0f}", count("whole "), lowest, highest);
  return std::nullopt;
}

std::vector<std::byte> encode_numbers(const compute::NumberType& type, std::span<const double> values) {
  std::vector<std::byte> bytes;
  // A narrow integer is the first bytes of a wide one, since every device is little-endian.
  const auto append = [&](auto number) {
    const auto* first = reinterpret_cast<const std::byte*>(&number);
    bytes.insert(bytes.end(), first, first + type.bytes);
  };
  for (const double value : values) {
    if (type.kind != compute::NumberType::Kind::floating)
      append(int64_t(value));
    else if (type.bytes == sizeof(float))
      append(float(value));
    else
      append(value);
  }
  return bytes;
}

}  // namespace raykiln
