#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace raykiln {

/// "0.42 s", "12 s", "3 min 05 s" or "2 h 10 min".
inline std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (seconds < 9.95) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : 1);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace raykiln
