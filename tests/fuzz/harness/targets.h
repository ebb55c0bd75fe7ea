#pragma once

#include <span>
#include <string_view>

namespace raykiln::fuzz {

/// A parser, with the promises that it makes for any bytes.
struct Target {
  std::string_view name;  ///< Also that of its folder of seeds.
  /// Returns if the bytes are taken, and throws an Error if they are refused. Any other exception is a fault.
  void (*parse)(std::string_view bytes);

  bool accepts(std::string_view bytes) const;
};

std::span<const Target> targets();

}  // namespace raykiln::fuzz
