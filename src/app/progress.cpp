#include "app/progress.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/duration_text.h"
#include "core/log.h"
#include "platform/terminal.h"

namespace raykiln {
namespace {

constexpr double bar_interval = 0.1, first_line_time = 5, longest_line_interval = 300;
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(size_t images)
    : images_(images),
      is_bar_(platform::prints_to_terminal() && log::is_shown(log::Level::info)),
      next_time_(is_bar_ ? bar_interval : first_line_time) {}

ProgressBar::~ProgressBar() {
  if (is_bar_) std::fputs(erase_line, stderr);
}

void ProgressBar::show(size_t image, double share_done, int samples) {
  share_done = (double(image) + std::clamp(share_done, 0.0, 1.0)) / double(images_);
  if (!first_share_) first_share_ = share_done;
  const double now = since_start_.seconds();
  if (now < next_time_) return;
  // A log's lines grow further apart, so that a night's render leaves few.
  next_time_ = now + (is_bar_ ? bar_interval : std::min(now, longest_line_interval));
  std::string text = fmt::format("{:3}%, {} spp", int(100 * share_done), samples);
  if (images_ > 1) text += fmt::format(", picture {} of {}", image + 1, images_);
  if (share_done > *first_share_)
    text += fmt::format(", {} left", format_duration(now * (1 - share_done) / (share_done - *first_share_)));
  if (!is_bar_) return log::info("{}", text);
  const int width = std::clamp(platform::terminal_columns() - (images_ > 1 ? 64 : 42), 0, 40);
  std::string bar;
  for (int i = 0; i < width; ++i) bar += i < int(share_done * width) ? "█" : "░";
  std::fputs(fmt::format("{}{} {}", erase_line, bar, text).c_str(), stderr);
}

}  // namespace raykiln
