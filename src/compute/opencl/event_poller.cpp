#include "compute/opencl/event_poller.h"

#include <list>
#include <mutex>
#include <thread>

namespace raykiln::compute::opencl {
namespace {

struct AwaitedEvent {
  OwnedEvent event;
  cl_int status;
  std::function<void()> action;

  /// Statuses count down, and a failure is below them all.
  bool has_come() const {
    cl_int now = CL_COMPLETE;
    clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(now), &now, nullptr);
    return now <= status;
  }
};

class EventPoller {
 public:
  void add(AwaitedEvent awaited) {
    const std::lock_guard lock(mutex_);
    if (awaited_.empty()) std::thread(&EventPoller::poll_until_empty, this).detach();
    awaited_.push_back(std::move(awaited));
  }

 private:
  void poll_until_empty() {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      const std::lock_guard lock(mutex_);
      // Asking the latest first keeps it from seeming to have come before an earlier one of its queue.
      std::list<AwaitedEvent> come;
      for (auto next = awaited_.end(); next != awaited_.begin();)
        if (const auto one = std::prev(next); one->has_come())
          come.splice(come.begin(), awaited_, one);
        else
          next = one;
      for (const AwaitedEvent& one : come) one.action();
      if (awaited_.empty()) return;
    }
  }

  std::mutex mutex_;
  std::list<AwaitedEvent> awaited_;
};

}  // namespace

void poll_for_status(cl_event event, cl_int status, std::function<void()> action) {
  // Never destroyed, since its thread may outlive `main`.
  static EventPoller& poller = *new EventPoller;
  clRetainEvent(event);
  poller.add({OwnedEvent(event), status, std::move(action)});
}

}  // namespace raykiln::compute::opencl
