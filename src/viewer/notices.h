#pragma once

#include <string>
#include <vector>

#include "core/log.h"
#include "core/stopwatch.h"

namespace raykiln::viewer {

/// Messages for the window. Each goes to standard error too.
struct Notices {
  struct Notice {
    log::Level level;
    std::string text;
    Stopwatch age;
  };

  /// It keeps line breaks, so any name in the text must be printable.
  void add_lines(log::Level level, const std::string& text) {
    log::write_lines(level, text);
    std::erase_if(shown, [&](const Notice& notice) { return notice.text == text; });
    shown.push_back({level, text, {}});
    ++changes;
  }
  void info(const std::string& text) { add_lines(log::Level::info, log::printable(text)); }
  void warning(const std::string& text) { add_lines(log::Level::warning, log::printable(text)); }
  void error(const std::exception& error) { add_lines(log::Level::error, log::printable(error)); }

  void expire() {
    changes += std::erase_if(shown, [](const Notice& notice) {
      return notice.age.seconds() > (notice.level == log::Level::info ? 3 : 15);
    });
  }

  std::vector<Notice> shown;
  size_t changes = 0;
};

}  // namespace raykiln::viewer
