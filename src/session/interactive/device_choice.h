#pragma once

#include <set>

#include "compute/devices.h"
#include "core/task.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// Finds the device that suits the user's choice and the kernel. Drivers are slow to start, so they are asked
/// in the background.
class DeviceChoice {
 public:
  DeviceChoice(std::string choice, const Wake& wake);

  /// As `--device` spells it.
  const std::string& choice() const { return wanted_.choice; }
  void choose(std::string choice) { wanted_.choice = std::move(choice); }
  /// Under `auto`, gives up the present device for the rest of the run, and returns the next. If there is
  /// none, all stays as it is.
  std::optional<compute::DeviceInfo> fall_back(const KernelSettings& kernel);

  /// The device, once it is known; none while it is being looked for, and if there is none. Why there is
  /// none is thrown once.
  const std::optional<compute::DeviceInfo>& update(const KernelSettings& kernel);
  bool is_busy() const { return choosing_.is_running() || listing_.is_running(); }

  /// The first call starts the search, and the list is empty until that is done.
  const compute::DeviceList& list();

 private:
  struct Question {
    std::string choice;
    Path kernel_file;
    bool is_plain = false;

    bool operator==(const Question&) const = default;
  };

  void ask();

  Question wanted_, asked_;
  std::set<std::string> failed_;
  std::optional<compute::DeviceInfo> answer_;
  std::optional<compute::DeviceList> list_;
  Task<compute::DeviceInfo> choosing_;
  Task<compute::DeviceList> listing_;
};

}  // namespace raykiln
