#pragma once

#include <cuda.h>

#include "compute/backend.h"
#include "compute/cuda/library.h"

namespace raykiln::compute::cuda {

struct Driver : Library {
  explicit Driver(void* handle) : Library(handle, "the NVIDIA driver") {}

  RAYKILN_CUDA_FUNCTION(cuInit);
  RAYKILN_CUDA_FUNCTION(cuGetErrorName);
  RAYKILN_CUDA_FUNCTION(cuDriverGetVersion);
  RAYKILN_CUDA_FUNCTION(cuDeviceGetCount);
  RAYKILN_CUDA_FUNCTION(cuDeviceGet);
  RAYKILN_CUDA_FUNCTION(cuDeviceGetName);
  RAYKILN_CUDA_FUNCTION(cuDeviceGetUuid);
  RAYKILN_CUDA_FUNCTION(cuDeviceGetAttribute);
  RAYKILN_CUDA_FUNCTION(cuDeviceTotalMem);
  RAYKILN_CUDA_FUNCTION(cuDevicePrimaryCtxRetain);
  RAYKILN_CUDA_FUNCTION(cuDevicePrimaryCtxRelease);
  RAYKILN_CUDA_FUNCTION(cuCtxGetCurrent);
  RAYKILN_CUDA_FUNCTION(cuCtxSetCurrent);
  RAYKILN_CUDA_FUNCTION(cuCtxSynchronize);
  RAYKILN_CUDA_FUNCTION(cuStreamCreate);
  RAYKILN_CUDA_FUNCTION(cuStreamDestroy);
  RAYKILN_CUDA_FUNCTION(cuStreamSynchronize);
  RAYKILN_CUDA_FUNCTION(cuStreamWaitEvent);
  RAYKILN_CUDA_FUNCTION(cuEventCreate);
  RAYKILN_CUDA_FUNCTION(cuEventDestroy);
  RAYKILN_CUDA_FUNCTION(cuEventRecord);
  RAYKILN_CUDA_FUNCTION(cuEventQuery);
  RAYKILN_CUDA_FUNCTION(cuEventSynchronize);
  RAYKILN_CUDA_FUNCTION(cuMemAlloc);
  RAYKILN_CUDA_FUNCTION(cuMemGetInfo);
  RAYKILN_CUDA_FUNCTION(cuMemFree);
  RAYKILN_CUDA_FUNCTION(cuPointerGetAttribute);
  RAYKILN_CUDA_FUNCTION(cuMemcpyHtoDAsync);
  RAYKILN_CUDA_FUNCTION(cuMemcpyDtoHAsync);
  RAYKILN_CUDA_FUNCTION(cuMemcpy3DAsync);
  RAYKILN_CUDA_FUNCTION(cuMemsetD8Async);
  RAYKILN_CUDA_FUNCTION(cuMemsetD32Async);
  RAYKILN_CUDA_FUNCTION(cuArray3DCreate);
  RAYKILN_CUDA_FUNCTION(cuArrayDestroy);
  RAYKILN_CUDA_FUNCTION(cuSurfObjectCreate);
  RAYKILN_CUDA_FUNCTION(cuSurfObjectDestroy);
  RAYKILN_CUDA_FUNCTION(cuTexObjectCreate);
  RAYKILN_CUDA_FUNCTION(cuTexObjectDestroy);
  RAYKILN_CUDA_FUNCTION(cuModuleLoadData);
  RAYKILN_CUDA_FUNCTION(cuModuleUnload);
  RAYKILN_CUDA_FUNCTION(cuModuleGetFunction);
  RAYKILN_CUDA_FUNCTION(cuModuleGetGlobal);
  RAYKILN_CUDA_FUNCTION(cuFuncGetAttribute);
  RAYKILN_CUDA_FUNCTION(cuFuncSetAttribute);
  RAYKILN_CUDA_FUNCTION(cuOccupancyMaxActiveBlocksPerMultiprocessor);
  RAYKILN_CUDA_FUNCTION(cuLaunchKernel);
  RAYKILN_CUDA_FUNCTION(cuGraphicsUnregisterResource);
  RAYKILN_CUDA_FUNCTION(cuGraphicsMapResources);
  RAYKILN_CUDA_FUNCTION(cuGraphicsUnmapResources);
  RAYKILN_CUDA_FUNCTION(cuGraphicsSubResourceGetMappedArray);
  RAYKILN_CUDA_FUNCTION(cuGraphicsResourceGetMappedPointer);
  /// The first version, which drivers before 12.8 have too.
  CUresult (*elapsed_milliseconds)(float*, CUevent, CUevent) = require("cuEventElapsedTime");

  // These may be null. They are declared here because their header needs GL's or Direct3D's, or may be too
  // old.
  CUresult (*parameter_info)(CUfunction, size_t index, size_t* offset,
                             size_t* bytes) = find("cuFuncGetParamInfo");
  CUresult (*register_gl_image)(CUgraphicsResource*, unsigned name, unsigned target,
                                unsigned flags) = find("cuGraphicsGLRegisterImage");
  CUresult (*register_gl_buffer)(CUgraphicsResource*, unsigned name,
                                 unsigned flags) = find("cuGraphicsGLRegisterBuffer");
  CUresult (*register_d3d11_resource)(CUgraphicsResource*, void* resource,
                                      unsigned flags) = find("cuGraphicsD3D11RegisterResource");
};

/// Loaded and started at the first call. An Error says why that cannot be.
const Driver& driver();

std::string error_name(CUresult status);
void check(CUresult status, const char* call);
int device_attribute(CUdevice device, CUdevice_attribute attribute);
/// 90 for sm_90.
int architecture_of(CUdevice device);
/// 13000 for 13.0.
int driver_version();

/// What a device shares with all that it makes: its primary context, and one stream.
class Context {
 public:
  explicit Context(const DeviceInfo& info);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// The driver, with this context current on the calling thread.
  const Driver& api() const {
    api_.cuCtxSetCurrent(context_);
    return api_;
  }
  CUstream stream() const { return stream_; }

  /// Any call may be the one that reports an earlier kernel's fault.
  void check(CUresult status, const char* call) const;
  void check_allocation(CUresult status, const char* call, size_t bytes) const;
  void finish() const { check(api().cuStreamSynchronize(stream_), "cuStreamSynchronize"); }

  const DeviceInfo info;
  CUdevice device = 0;
  std::atomic<size_t> allocated_bytes = 0;

 private:
  const Driver& api_ = driver();
  CUcontext context_ = nullptr;
  CUstream stream_ = nullptr;
};

/// Owns a handle that queued work may use, and so waits for the stream before it destroys it.
template <class Handle, auto destroy>
class Owned {
 public:
  explicit Owned(const Context& context) : context_(context) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { reset(); }

  const Handle& get() const { return handle_; }
  /// For the call that creates it.
  Handle* put() {
    reset();
    return &handle_;
  }

  void reset() {
    if (!handle_) return;
    const Driver& api = context_.api();
    api.cuStreamSynchronize(context_.stream());
    (api.*destroy)(handle_);
    handle_ = {};
  }

 private:
  const Context& context_;
  Handle handle_{};
};

}  // namespace raykiln::compute::cuda
