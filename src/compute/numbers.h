#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "compute/signature.h"

namespace raykiln {

/// What the parameter takes, such as "4 numbers", if these values are not that.
std::optional<std::string> number_mismatch(const compute::Parameter& parameter,
                                           std::span<const double> values);

/// Values that fit the type, as a kernel takes them.
std::vector<std::byte> encode_numbers(const compute::NumberType& type, std::span<const double> values);

}  // namespace raykiln
