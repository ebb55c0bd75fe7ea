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

  void add(log::Level level, const std::string& text) {
    log::write(level, text);
    std::erase_if(shown, [&](const Notice& notice) { return notice.text == text; });
    shown.push_back({level, text, {}});
    ++changes;
  }
  void info(const std::string& text) { add(log::Level::info, text); }
  void warning(const std::string& text) { add(log::Level::warning, text); }
  void error(const std::string& text) { add(log::Level::error, text); }

  void expire() {
    changes += std::erase_if(shown, [](const Notice& notice) {
      return notice.age.seconds() > (notice.level == log::Level::info ? 3 : 15);
    });
  }

  std::vector<Notice> shown;
  size_t changes = 0;
};

}  // namespace raykiln::viewer
