#include "compute/opencl/event.h"

#include <chrono>

namespace raykiln::compute::opencl {
namespace {

/// How late the host may hear of a marker, on top of a share of the time itself.
constexpr double host_latency_seconds = 1e-3;

double host_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// When the host first knew that a marker was reached: from the driver's callback, or by asking.
class CompletionTime {
 public:
  void note() {
    double unknown = 0;
    time_.compare_exchange_strong(unknown, host_seconds());
  }
  double time() const { return time_; }

 private:
  std::atomic<double> time_ = 0;
};

/// Intel's driver stamps a marker when it is queued, and Mesa's gives every marker the same stamp. So stamps
/// count only where the host's clock bears them out. NVIDIA's are right, and are spared the callback.
class ClEvent final : public Event {
 public:
  ClEvent(const Context& context, cl_command_queue queue)
      : context_(context), event_(context.queue_marker(queue)) {
    if (!context.has_true_stamps)
      call_at_status(event_.get(), CL_COMPLETE, [completion = completion_] { completion->note(); });
    context.check_wait(clFlush(queue), "clFlush");
  }

  cl_event handle() const { return event_.get(); }

  bool done() const override {
    cl_int state = CL_COMPLETE;
    context_.check_wait(
        clGetEventInfo(event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(state), &state, nullptr),
        "clGetEventInfo");
    if (state < 0) context_.report_fault(state);
    if (state == CL_COMPLETE) completion_->note();
    return state == CL_COMPLETE;
  }

  void wait() const override {
    cl_event event = event_.get();
    context_.check_wait(clWaitForEvents(1, &event), "clWaitForEvents");
    completion_->note();
  }

  double seconds_since(const Event& earlier) const override {
    const auto& start = dynamic_cast<const ClEvent&>(earlier);
    start.wait();
    wait();
    const double stamped = 1e-9 * double(int64_t(stamp() - start.stamp()));
    if (context_.has_true_stamps) return stamped;
    const double observed = std::max(completion_->time() - start.completion_->time(), 0.0);
    const bool is_plausible = stamped > std::max(0.8 * observed - host_latency_seconds, 0.0) &&
                              stamped <= completion_->time() - start.queued_at_;
    return is_plausible ? stamped : observed;
  }

 private:
  /// In nanoseconds; 0 if the driver has none.
  cl_ulong stamp() const {
    cl_ulong time = 0;
    clGetEventProfilingInfo(event_.get(), CL_PROFILING_COMMAND_END, sizeof(time), &time, nullptr);
    return time;
  }

  const Context& context_;
  double queued_at_ = host_seconds();
  std::shared_ptr<CompletionTime> completion_ = std::make_shared<CompletionTime>();
  OwnedEvent event_;
};

}  // namespace

std::unique_ptr<Event> record_event(const Context& context, cl_command_queue queue) {
  return std::make_unique<ClEvent>(context, queue);
}

void wait_on_queue(const Context& context, cl_command_queue queue, const Event& event) {
  cl_event handle = dynamic_cast<const ClEvent&>(event).handle();
  context.check_wait(clEnqueueBarrierWithWaitList(queue, 1, &handle, nullptr),
                     "clEnqueueBarrierWithWaitList");
}

}  // namespace raykiln::compute::opencl
