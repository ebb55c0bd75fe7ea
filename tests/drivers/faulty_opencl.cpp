// Preloaded into raykiln, this lists a second device ahead of each platform's first. It is called "Faulty",
// and RAYKILN_TEST_FAULT says how: it has no "images", or does not "open", or does not "build".
#include <CL/cl.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "real_opencl.h"

namespace {

char faulty_handle = 0;
_cl_device_id* const faulty = reinterpret_cast<cl_device_id>(&faulty_handle);
std::atomic<cl_device_id> sound = nullptr;

bool has_fault(std::string_view fault) { return fault == std::getenv("RAYKILN_TEST_FAULT"); }
cl_device_id real_device(cl_device_id device) { return device == faulty ? sound.load() : device; }

}  // namespace

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries,
                      cl_device_id* devices, cl_uint* num_devices) {
  cl_device_id first = nullptr, none = nullptr;
  const cl_int status = REAL(clGetDeviceIDs)(platform, type, 1, &first, nullptr);
  if (status != CL_SUCCESS) return status;
  sound.compare_exchange_strong(none, first);
  if (first != sound) return CL_DEVICE_NOT_FOUND;
  const cl_device_id both[] = {faulty, first};
  if (devices) std::copy_n(both, std::min(num_entries, 2u), devices);
  if (num_devices) *num_devices = 2;
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t value_size, void* value,
                       size_t* size_ret) {
  const cl_int status = REAL(clGetDeviceInfo)(real_device(device), name, value_size, value, size_ret);
  if (device != faulty || !value) return status;
  if (name == CL_DEVICE_NAME) std::strncpy(static_cast<char*>(value), "Faulty", value_size);
  if (name == CL_DEVICE_IMAGE_SUPPORT && has_fault("images")) std::memset(value, 0, value_size);
  return status;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint, const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* errcode_ret) {
  if (devices[0] == faulty && has_fault("open")) {
    *errcode_ret = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
  }
  cl_device_id device = real_device(devices[0]);
  return REAL(clCreateContext)(properties, 1, &device, notify, data, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* errcode_ret) {
  return REAL(clCreateCommandQueue)(context, real_device(device), properties, errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  if (device_list[0] == faulty) return CL_BUILD_PROGRAM_FAILURE;
  return REAL(clBuildProgram)(program, num_devices, device_list, options, notify, data);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t value_size, void* value, size_t* size_ret) {
  if (device == faulty) return CL_INVALID_DEVICE;
  return REAL(clGetProgramBuildInfo)(program, device, name, value_size, value, size_ret);
}
