#pragma once

#include <atomic>

#include "core/error.h"
#include "io/limits.h"

// What FBX and COLLADA share, as the scene formats of digital content creation (DCC) programs.
namespace raykiln::dcc {

/// Compression, references and sampling let a few bytes stand for many numbers. Counting those keeps the time
/// and memory of loading in step with the file's size. Safe from any thread.
class Budget {
 public:
  explicit Budget(size_t file_bytes)
      : limit_(limits::expanded_values + limits::expanded_values_per_byte * file_bytes) {}

  void spend(size_t values) {
    if (values > limit_ || (spent_ += values) > limit_)
      throw Error(
          "its arrays, instances and animations expand to more than {} numbers, the limit for its size",
          limit_);
  }

 private:
  size_t limit_;
  std::atomic<size_t> spent_ = 0;
};

}  // namespace raykiln::dcc
