#include "compute/cuda/api.h"

#include "platform/drivers.h"

namespace raykiln::compute::cuda {
namespace {

Driver start_driver() {
  void* handle = platform::open_library(platform::cuda_driver_library());
  if (!handle)
    throw Error("{} was not found; CUDA needs an NVIDIA GPU and NVIDIA's driver",
                platform::cuda_driver_library());
  const Driver api(handle);
  const CUresult status = api.cuInit(0);
  if (status == CUDA_ERROR_NO_DEVICE) throw Error("the NVIDIA driver finds no GPU");
  if (status != CUDA_SUCCESS) {
    const char* name = nullptr;
    api.cuGetErrorName(status, &name);
    throw Error("the NVIDIA driver does not start ({}); see what nvidia-smi says",
                name ? name : std::to_string(status));
  }
  return api;
}

bool is_fault(CUresult status) {
  switch (status) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
      return true;
    default:
      return false;
  }
}

}  // namespace

const Driver& driver() {
  static const Driver api = start_driver();
  return api;
}

std::string error_name(CUresult status) {
  const char* name = nullptr;
  driver().cuGetErrorName(status, &name);
  return name ? name : fmt::format("CUDA error {}", int(status));
}

void check(CUresult status, const char* call) {
  if (status != CUDA_SUCCESS) throw DeviceError("{} failed: {}", call, error_name(status));
}

int device_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, attribute, device), "cuDeviceGetAttribute");
  return value;
}

int architecture_of(CUdevice device) {
  return 10 * device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

int driver_version() {
  int version = 0;
  check(driver().cuDriverGetVersion(&version), "cuDriverGetVersion");
  return version;
}

Context::Context(const DeviceInfo& info) : info(info) {
  check(api_.cuDeviceGet(&device, info.index), "cuDeviceGet");
  check(api_.cuDevicePrimaryCtxRetain(&context_, device), "cuDevicePrimaryCtxRetain");
  const CUresult status = api().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING);
  if (status != CUDA_SUCCESS) api_.cuDevicePrimaryCtxRelease(device);
  check(status, "cuStreamCreate");
}

Context::~Context() {
  api().cuStreamSynchronize(stream_);
  api_.cuStreamDestroy(stream_);
  api_.cuCtxSetCurrent(nullptr);
  api_.cuDevicePrimaryCtxRelease(device);
}

void Context::check(CUresult status, const char* call) const {
  if (status == CUDA_SUCCESS) return;
  if (is_fault(status)) throw DeviceFault(info.name, error_name(status));
  if (status == CUDA_ERROR_OUT_OF_MEMORY)
    throw OutOfMemory("{} is out of memory in {}, with {} bytes held by raykiln ({})", info.name, call,
                      allocated_bytes.load(), error_name(status));
  cuda::check(status, call);
}

void Context::check_allocation(CUresult status, const char* call, size_t bytes) const {
  if (status == CUDA_ERROR_OUT_OF_MEMORY || (status != CUDA_SUCCESS && bytes > info.memory_bytes))
    throw out_of_memory(info, bytes, allocated_bytes, error_name(status));
  check(status, call);
}

}  // namespace raykiln::compute::cuda
