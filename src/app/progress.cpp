#include "app/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/log.h"

namespace raykiln {
namespace {

constexpr double bar_interval = 0.1, first_line_time = 5, longest_line_interval = 300;
constexpr const char* erase_line = "\r\x1b[K";

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (seconds < 9.95) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : 1);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

Progress::Progress()
    : is_bar_(isatty(STDERR_FILENO) && log::is_shown(log::Level::info)),
      next_time_(is_bar_ ? bar_interval : first_line_time) {}

Progress::~Progress() {
  if (is_bar_) std::fputs(erase_line, stderr);
}

void Progress::show(double share_done, int samples, double seconds_left) {
  const double now = since_start_.seconds();
  if (now < next_time_) return;
  // A log's lines grow further apart, so that a night's render leaves few.
  next_time_ = now + (is_bar_ ? bar_interval : std::min(now, longest_line_interval));
  share_done = std::clamp(share_done, 0.0, 1.0);
  const std::string text =
      fmt::format("{:3}%, {} spp, {} left", int(100 * share_done), samples, format_duration(seconds_left));
  if (!is_bar_) return log::info("{}", text);
  const int width = std::clamp(terminal_columns() - 42, 0, 40);
  std::string bar;
  for (int i = 0; i < width; ++i) bar += i < int(share_done * width) ? "█" : "░";
  std::fputs(fmt::format("{}{} {}", erase_line, bar, text).c_str(), stderr);
}

}  // namespace raykiln
