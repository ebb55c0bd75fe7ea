#pragma once

#include <cstddef>
#include <string>

namespace raykiln::compute {

enum class Backend { opencl, cuda };

inline const char* backend_name(Backend backend) { return backend == Backend::cuda ? "cuda" : "opencl"; }

struct DeviceInfo {
  Backend backend = Backend::opencl;
  int index = 0;  ///< The N of `cuda:N` or `opencl:N`.
  std::string name;
  std::string driver;
  std::string uuid;  ///< The same for one card under both APIs; empty where the driver has none.
  bool is_gpu = false;
  /// An NVIDIA GPU from Volta on, under either API: kernels may use warp votes through inline PTX.
  bool has_warps = false;
  bool has_tensor_cores = false;  ///< Likewise from Turing on, for `mma` with half floats.
  /// Mesa's llvmpipe ends a thread's loops after 65,535 turns in all, so no thread may be given much work.
  bool limits_loops = false;
  int compute_units = 1;
  size_t memory_bytes = 0;
  size_t max_buffer_bytes = 0;
  bool memory_is_capped = false;  ///< RAYKILN_DEVICE_MB has lowered those two.

  /// NVIDIA's OpenCL holds up calls on a device while it compiles for it.
  bool compiler_blocks() const { return backend == Backend::opencl && is_gpu; }
  /// As `--device` spells it.
  std::string id() const { return backend_name(backend) + (":" + std::to_string(index)); }
};

}  // namespace raykiln::compute
