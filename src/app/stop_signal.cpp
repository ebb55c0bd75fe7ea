#include "app/stop_signal.h"

#include <atomic>
#include <ctime>

#include "platform/program.h"
#include "platform/signals.h"

namespace raykiln {
namespace {

/// `timeout` and job schedulers send one request twice: to the process and to its group.
constexpr time_t seconds_before_insisting = 2;

std::atomic<int> noted_status = 0;
std::atomic<time_t> noted_at = 0;

void exit_on_request(platform::StopRequest request) { platform::exit_at_once(int(request)); }

/// A second Ctrl-C, a while after the first, gets out of a kernel that never ends.
void note_request(platform::StopRequest request) {
  const time_t now = time(nullptr);
  time_t first = 0;
  if (noted_at.compare_exchange_strong(first, now))
    noted_status = int(request);
  else if (request == platform::StopRequest::interrupt && now - first > seconds_before_insisting)
    exit_on_request(request);
}

}  // namespace

void exit_on_stop_signals() { platform::handle_stop_requests(exit_on_request); }

DeferredStop::DeferredStop() { platform::handle_stop_requests(note_request); }

int DeferredStop::exit_status() const { return noted_status; }

}  // namespace raykiln
