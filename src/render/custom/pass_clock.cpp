#include "render/custom/pass_clock.h"

#include <algorithm>

namespace raykiln {

void PassClock::set_passes(const std::vector<std::string>& entries) {
  if (std::ranges::equal(times_, entries, {}, &PassTime::entry)) return;
  spans_.clear();
  times_.clear();
  for (const std::string& entry : entries) times_.push_back({entry});
}

void PassClock::begin(size_t pass, double share) {
  const bool is_open = !spans_.empty() && !spans_.back().end;
  if (is_open && spans_.back().pass == pass) {
    spans_.back().launches += share;
    return;
  }
  const std::shared_ptr<compute::Event> now = device_.record();
  if (is_open) spans_.back().end = now;
  spans_.push_back({pass, share, now});
}

void PassClock::end() {
  if (!spans_.empty() && !spans_.back().end) spans_.back().end = device_.record();
  times();
}

void PassClock::leave_out(const std::function<double()>& compile_seconds) {
  spans_.back().end = device_.record();
  device_.finish();
  spans_.back().compile_seconds = compile_seconds();
}

const std::vector<PassTime>& PassClock::times() {
  constexpr double smoothing = 0.3;
  for (; !spans_.empty() && spans_.front().end && spans_.front().end->done(); spans_.pop_front()) {
    const Span& span = spans_.front();
    const double seconds = std::max(span.end->seconds_since(*span.start) - span.compile_seconds, 0.0);
    PassTime& time = times_[span.pass];
    // The first launch may have waited for a compiler.
    const double weight = time.launches <= 1 ? 1 : smoothing * std::min(span.launches, 1.0);
    time.recent_seconds += weight * (seconds / span.launches - time.recent_seconds);
    time.seconds += seconds;
    time.launches += span.launches;
  }
  return times_;
}

}  // namespace raykiln
