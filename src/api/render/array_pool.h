#pragma once

#include <mutex>

#include "raykiln/compute.h"

namespace raykiln_v1::detail {

/// The memory of a session's arrays on a CUDA device. Allocating and freeing it takes as long as a small
/// image does to render, so that of an array that is gone serves the next call. Any thread may call it.
class ArrayPool : public std::enable_shared_from_this<ArrayPool> {
 public:
  explicit ArrayPool(const std::string& device_id) : device_(device_id), info_(device_.info()) {}

  const std::string& device_id() const { return info_.id; }
  /// It may be used after `finish`. It may outlive the pool, since it has a handle of its own to the device.
  std::shared_ptr<compute::Buffer> take(size_t bytes);
  /// Frees what this call had no use for, and waits until what it took is ready.
  void finish();

 private:
  void give_back(const compute::Buffer& buffer);

  compute::Device device_;
  compute::DeviceInfo info_;
  std::mutex mutex_;
  std::multimap<size_t, compute::Buffer> spares_;
  size_t spare_bytes_ = 0;
};

}  // namespace raykiln_v1::detail
