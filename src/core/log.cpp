#include "core/log.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <atomic>
#include <mutex>

#include "core/error.h"

namespace raykiln::log {
namespace {

std::atomic<Level> threshold = Level::info;

struct Output {
  std::recursive_mutex mutex;  ///< A sink may call what logs.
  Sink sink;
};

/// Never destroyed, since other threads may log while the process exits.
Output& output() {
  static Output& only = *new Output;
  return only;
}

bool steers_text(UChar32 c) {
  return (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
         u_hasBinaryProperty(c, UCHAR_BIDI_CONTROL);
}

std::string escaped(std::string_view text, bool keeps_lines) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  std::string result;
  for (size_t next = 0; next < text.size();) {
    const size_t first = next;
    UChar32 c = 0;
    U8_NEXT(bytes, next, text.size(), c);
    if (c >= 0 && (!steers_text(c) || c == '\t' || (c == '\n' && keeps_lines)))
      result += text.substr(first, next - first);
    else if (c >= 0x80)
      result += fmt::format("\\u{:04X}", c);
    else
      for (size_t i = first; i < next; ++i) result += fmt::format("\\x{:02X}", bytes[i]);
  }
  return result;
}

}  // namespace

void set_sink(Sink sink) {
  const std::lock_guard lock(output().mutex);
  output().sink = std::move(sink);
}

void set_threshold(Level level) { threshold = level; }

bool is_shown(Level level) { return level >= threshold; }

std::string printable(std::string_view text) { return escaped(text, false); }

std::string printable(const std::exception& error) {
  return escaped(error.what(), dynamic_cast<const MultilineError*>(&error) != nullptr);
}

void write(Level level, std::string_view message) { write_lines(level, printable(message)); }

void write_lines(Level level, std::string_view lines) {
  if (!is_shown(level)) return;
  const std::lock_guard lock(output().mutex);
  // A copy, since a sink may replace itself.
  if (const Sink sink = output().sink) sink(level, escaped(lines, true));
}

}  // namespace raykiln::log
