#pragma once

#include <fmt/core.h>

#include <string_view>

namespace raykiln::log {

enum class Level { info, warning, error };

/// Drops messages below `level`.
void set_threshold(Level level);
bool is_shown(Level level);

/// With its control characters spelled out, so that a name from a file cannot steer the terminal.
std::string printable(std::string_view text);

/// Writes one line to standard error. Safe from any thread.
void write(Level level, std::string_view message);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace raykiln::log
