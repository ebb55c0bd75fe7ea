#pragma once

#include "api/errors.h"
#include "api/render/array_pool.h"
#include "raykiln/render.h"
#include "session/devices/staging.h"

namespace raykiln_v1::detail {

/// What render::Array refers to.
struct ArrayState {
  /// With a `pool` it lies on that one's device, and may be used once that has finished.
  ArrayState(std::vector<size_t> items, size_t channels, bool is_integer, ArrayPool* pool);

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
  /// JAX takes no memory of the host's without a copy unless it is aligned to this.
  static constexpr std::align_val_t host_alignment{64};
  struct Free {
    void operator()(void* memory) const { operator delete(memory, host_alignment); }
  };

  std::unique_ptr<void, Free> on_host_;
  std::shared_ptr<compute::Buffer> on_device_;
};

}  // namespace raykiln_v1::detail
