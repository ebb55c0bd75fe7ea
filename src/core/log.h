#pragma once

#include <fmt/core.h>

#include <exception>
#include <functional>
#include <string_view>

namespace raykiln::log {

enum class Level { info, warning, error };

/// Receives printable text, with no final line break, from any thread but never from two at once.
using Sink = std::function<void(Level, std::string_view)>;
/// Without a sink, which is how a process starts, messages are dropped.
void set_sink(Sink sink);

/// Drops messages below `level`.
void set_threshold(Level level);
bool is_shown(Level level);

/// With line breaks, other controls, direction marks and invalid UTF-8 spelled out, so that a name from a
/// file cannot steer the terminal or pass for another message.
std::string printable(std::string_view text);
/// The printable message, in several lines only for a MultilineError.
std::string printable(const std::exception& error);

/// Hands one line to the sink. Safe from any thread.
void write(Level level, std::string_view message);
/// The same, but it keeps line breaks.
void write_lines(Level level, std::string_view lines);

inline void error(const std::exception& error) { write_lines(Level::error, printable(error)); }

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace raykiln::log
