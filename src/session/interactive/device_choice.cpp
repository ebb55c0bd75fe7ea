#include "session/interactive/device_choice.h"

#include "platform/system.h"
#include "render/custom/kernel_devices.h"

namespace raykiln {

DeviceChoice::DeviceChoice(std::string choice, const Wake& wake)
    : wanted_{std::move(choice)}, choosing_(wake), listing_(wake) {
  // Most scenes have no kernel of their own, and this way the driver starts while they load.
  ask();
}

void DeviceChoice::ask() {
  asked_ = wanted_;
  answer_.reset();
  choosing_.start([question = asked_, failed = failed_] {
    // A CPU device's threads start from this one and inherit its priority, so the window comes before them.
    platform::lower_priority_of_new_threads();
    const KernelSettings kernel{.file = question.kernel_file, .plain = question.is_plain};
    const compute::DeviceInfo best = choose_devices_for(kernel, question.choice)[0];
    return failed.contains(best.id()) ? next_device_for(kernel, question.choice, failed).value_or(best)
                                      : best;
  });
}

const std::optional<compute::DeviceInfo>& DeviceChoice::update(const KernelSettings& kernel) {
  wanted_.kernel_file = kernel.file;
  wanted_.is_plain = kernel.plain;
  if (choosing_.is_running()) return answer_;
  if (wanted_ != asked_)
    ask();
  else if (choosing_.is_pending())
    answer_ = choosing_.take();
  return answer_;
}

std::optional<compute::DeviceInfo> DeviceChoice::fall_back(const KernelSettings& kernel) {
  if (!answer_) return std::nullopt;
  failed_.insert(answer_->id());
  auto next = next_device_for(kernel, choice(), failed_);
  if (next) answer_ = next;
  return next;
}

const compute::DeviceList& DeviceChoice::list() {
  if (!list_) {
    list_.emplace();
    listing_.start(compute::list_devices);
  }
  if (listing_.is_done()) list_ = listing_.take();
  return *list_;
}

}  // namespace raykiln
