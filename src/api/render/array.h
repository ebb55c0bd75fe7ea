#pragma once

#include "api/errors.h"
#include "raykiln/compute.h"
#include "raykiln/render.h"
#include "session/devices/staging.h"

namespace raykiln_v1::detail {

/// What render::Array refers to.
struct ArrayState {
  /// With a `device`, which is CUDA's, it lies there, and may be used once that has finished.
  ArrayState(std::vector<size_t> items, size_t channels, bool is_integer,
             std::optional<compute::Device> device);

  /// Of one index along its first axis.
  engine::CallerMemory slice(size_t index) const { return memory.part(index * slice_bytes(), slice_bytes()); }
  size_t slice_bytes() const { return memory.bytes.size() / shape[0]; }
  void read(std::span<std::byte> target, size_t offset) const;
  void write(std::span<const std::byte> source, size_t offset);

  std::vector<size_t> shape;
  bool is_integer;
  std::optional<int> cuda_device;
  engine::CallerMemory memory;

 private:
  std::unique_ptr<void, decltype(&std::free)> on_host_{nullptr, &std::free};
  std::optional<compute::Buffer> on_device_;
};

}  // namespace raykiln_v1::detail
