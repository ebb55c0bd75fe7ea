#pragma once

#include "compute/device.h"

namespace raykiln {

/// A buffer with regions before and after it that hold a pattern. A stray write lands there, and so harms
/// nothing.
class GuardedBuffer {
 public:
  /// The region after it is large enough for a wide item from each of so many threads.
  GuardedBuffer(compute::Device& device, size_t bytes, size_t threads);

  compute::Buffer& body() const { return *body_; }
  /// As in "up to 12 bytes past its end"; none if the pattern is whole. It waits for the device, and mends
  /// the pattern.
  std::optional<std::string> find_damage();

 private:
  void launch(compute::Kernel& kernel);

  compute::Device& device_;
  std::unique_ptr<compute::Buffer> whole_, body_, damage_;
  std::unique_ptr<compute::Kernel> fill_, check_;
};

}  // namespace raykiln
