#pragma once

#include <algorithm>
#include <functional>

#include "compute/device.h"
#include "core/stopwatch.h"

namespace raykiln {

/// A stopwatch that stands still while a render waits for a compiler.
class RenderClock {
 public:
  /// `compile_seconds` gives a running total, as Device::compile_seconds does.
  explicit RenderClock(std::function<double()> compile_seconds)
      : total_compile_seconds_(std::move(compile_seconds)), compiled_before_(total_compile_seconds_()) {}
  explicit RenderClock(const compute::Device& device)
      : RenderClock([&device] { return device.compile_seconds(); }) {}

  double compile_seconds() const { return total_compile_seconds_() - compiled_before_; }
  double seconds() const {
    const double compiling = compile_seconds();
    return std::max(watch_.seconds() - compiling, 0.0);
  }

 private:
  Stopwatch watch_;
  std::function<double()> total_compile_seconds_;
  double compiled_before_;
};

}  // namespace raykiln
