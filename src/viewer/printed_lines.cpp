#include "viewer/printed_lines.h"

#include <cstdio>
#include <utility>

#include "core/error.h"
#include "core/log.h"
#include "platform/output_tap.h"

namespace raykiln::viewer {
namespace {

constexpr size_t max_kept_lines = 200, max_line_letters = 300;

}  // namespace

PrintedLines::PrintedLines(Wake wake) : wake_(std::move(wake)) {
  try {
    tap_ = platform::tap_standard_output([this](std::string_view text) { take(text); });
  } catch (const std::system_error& error) {
    throw Error("cannot show what the kernel prints: {}", error.code().message());
  }
}

void PrintedLines::take(std::string_view text) {
  const std::lock_guard lock(mutex_);
  for (const char letter : text)
    if (letter == '\n')
      lines_.emplace_back();
    else if (lines_.back().size() < max_line_letters)
      lines_.back() += letter;
  if (lines_.size() > max_kept_lines) lines_.erase(lines_.begin(), lines_.end() - max_kept_lines);
  if (!std::exchange(has_new_lines_, true)) wake_();
}

std::vector<std::string> PrintedLines::lines() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> lines;
  for (const std::string& line : lines_)
    if (!line.empty()) lines.push_back(log::printable(line));
  return lines;
}

bool PrintedLines::poll() {
  // CUDA prints through the C library, which holds lines back from a pipe.
  std::fflush(stdout);
  const std::lock_guard lock(mutex_);
  return std::exchange(has_new_lines_, false);
}

void PrintedLines::clear() {
  const std::lock_guard lock(mutex_);
  lines_ = {""};
}

}  // namespace raykiln::viewer
