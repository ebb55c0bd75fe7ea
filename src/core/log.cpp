#include "core/log.h"

#include <unistd.h>

#include <atomic>
#include <cctype>
#include <cstdio>

namespace raykiln::log {
namespace {

std::atomic<Level> threshold = Level::info;

}  // namespace

void set_threshold(Level level) { threshold = level; }

bool is_shown(Level level) { return level >= threshold; }

std::string printable(std::string_view text) {
  std::string result;
  for (const unsigned char c : text)
    if (std::iscntrl(c) && c != '\n' && c != '\t')
      result += fmt::format("\\x{:02X}", c);
    else
      result += char(c);
  return result;
}

void write(Level level, std::string_view message) {
  if (!is_shown(level)) return;
  const char* prefix = level == Level::error ? "error: " : level == Level::warning ? "warning: " : "";
  // On a terminal, a progress bar may stand on this line.
  const char* erase = isatty(STDERR_FILENO) ? "\r\x1b[K" : "";
  std::fputs(fmt::format("{}{}{}\n", erase, prefix, printable(message)).c_str(), stderr);
}

}  // namespace raykiln::log
