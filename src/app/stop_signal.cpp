#include "app/stop_signal.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

namespace raykiln {
namespace {

/// `timeout` and job schedulers send one request twice: to the process and to its group.
constexpr time_t seconds_before_insisting = 2;

std::atomic<int> noted_signal = 0;
std::atomic<time_t> noted_at = 0;

void exit_at_once(int signal) { _exit(128 + signal); }

/// A second Ctrl-C, a while after the first, gets out of a kernel that never ends.
void note_signal(int signal) {
  const time_t now = time(nullptr);
  time_t first = 0;
  if (noted_at.compare_exchange_strong(first, now))
    noted_signal = signal;
  else if (signal == SIGINT && now - first > seconds_before_insisting)
    exit_at_once(signal);
}

void handle_stop_signals(void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace

void exit_on_stop_signals() { handle_stop_signals(exit_at_once); }

DeferredStop::DeferredStop() { handle_stop_signals(note_signal); }

int DeferredStop::exit_status() const { return noted_signal != 0 ? 128 + noted_signal : 0; }

}  // namespace raykiln
