#include "platform/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace raykiln::platform {
namespace {

std::atomic<void (*)(StopRequest)> stop_handler = nullptr;
std::atomic<void (*)()> crash_handler = nullptr;
std::atomic<pid_t> watched_process = 0;
std::atomic_flag is_crashing;

void set_action(int signal, void (*handler)(int), int flags) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

void on_crash(int signal) {
  // Each of a CPU device's threads may fault, and none may end the process before the first is done.
  while (is_crashing.test_and_set()) pause();
  // A forked child inherits the handler.
  if (watched_process == getpid()) crash_handler.load()();
  set_action(signal, SIG_DFL, 0);
  raise(signal);
}

class Interception {
 public:
  explicit Interception(std::function<void(int)> act) {
    sem_init(&wake_, 0, 0);
    thread_ = std::thread([act = std::move(act)] {
      TEMP_FAILURE_RETRY(sem_wait(&wake_));
      if (received_ != 0) act(128 + received_);
    });
    for (size_t i = 0; i < std::size(signals); ++i) {
      sigaction(signals[i], nullptr, &earlier_[i]);
      // nohup has SIGHUP ignored.
      if (earlier_[i].sa_handler != SIG_IGN) set_action(signals[i], note, SA_RESTART);
    }
  }

  ~Interception() {
    for (size_t i = 0; i < std::size(signals); ++i) sigaction(signals[i], &earlier_[i], nullptr);
    sem_post(&wake_);
    thread_.join();
  }

 private:
  static constexpr int signals[] = {SIGTERM, SIGINT, SIGHUP};

  static void note(int signal) {
    received_ = signal;
    sem_post(&wake_);
  }

  static inline std::atomic<int> received_ = 0;
  static inline sem_t wake_;
  struct sigaction earlier_[std::size(signals)] = {};
  std::thread thread_;
};

}  // namespace

void handle_stop_requests(void (*handler)(StopRequest)) {
  stop_handler = handler;
  for (const int signal : {SIGINT, SIGTERM})
    set_action(
        signal, [](int received) { stop_handler.load()(StopRequest(128 + received)); }, SA_RESTART);
}

std::shared_ptr<void> intercept_stop_requests(std::function<void(int)> act) {
  return std::make_shared<Interception>(std::move(act));
}

void handle_crashes(void (*handler)()) {
  crash_handler = handler;
  watched_process = getpid();
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) set_action(signal, on_crash, 0);
}

}  // namespace raykiln::platform
