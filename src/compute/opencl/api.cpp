#include "compute/opencl/api.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include "compute/opencl/event_poller.h"

namespace raykiln::compute::opencl {

std::string error_name(cl_int status) {
#define RAYKILN_NAME(code) \
  case code:               \
    return #code;
  switch (status) {
    RAYKILN_NAME(CL_DEVICE_NOT_FOUND)
    RAYKILN_NAME(CL_DEVICE_NOT_AVAILABLE)
    RAYKILN_NAME(CL_COMPILER_NOT_AVAILABLE)
    RAYKILN_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    RAYKILN_NAME(CL_OUT_OF_RESOURCES)
    RAYKILN_NAME(CL_OUT_OF_HOST_MEMORY)
    RAYKILN_NAME(CL_PROFILING_INFO_NOT_AVAILABLE)
    RAYKILN_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    RAYKILN_NAME(CL_BUILD_PROGRAM_FAILURE)
    RAYKILN_NAME(CL_MAP_FAILURE)
    RAYKILN_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    RAYKILN_NAME(CL_INVALID_VALUE)
    RAYKILN_NAME(CL_INVALID_PLATFORM)
    RAYKILN_NAME(CL_INVALID_DEVICE)
    RAYKILN_NAME(CL_INVALID_CONTEXT)
    RAYKILN_NAME(CL_INVALID_COMMAND_QUEUE)
    RAYKILN_NAME(CL_INVALID_MEM_OBJECT)
    RAYKILN_NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
    RAYKILN_NAME(CL_INVALID_IMAGE_SIZE)
    RAYKILN_NAME(CL_INVALID_SAMPLER)
    RAYKILN_NAME(CL_INVALID_BINARY)
    RAYKILN_NAME(CL_INVALID_BUILD_OPTIONS)
    RAYKILN_NAME(CL_INVALID_PROGRAM_EXECUTABLE)
    RAYKILN_NAME(CL_INVALID_KERNEL_NAME)
    RAYKILN_NAME(CL_INVALID_ARG_INDEX)
    RAYKILN_NAME(CL_INVALID_ARG_VALUE)
    RAYKILN_NAME(CL_INVALID_ARG_SIZE)
    RAYKILN_NAME(CL_INVALID_KERNEL_ARGS)
    RAYKILN_NAME(CL_INVALID_WORK_GROUP_SIZE)
    RAYKILN_NAME(CL_INVALID_WORK_ITEM_SIZE)
    RAYKILN_NAME(CL_INVALID_EVENT)
    RAYKILN_NAME(CL_INVALID_OPERATION)
    RAYKILN_NAME(CL_INVALID_GL_OBJECT)
    RAYKILN_NAME(CL_INVALID_BUFFER_SIZE)
    RAYKILN_NAME(CL_INVALID_GLOBAL_WORK_SIZE)
    RAYKILN_NAME(CL_INVALID_PROPERTY)
    RAYKILN_NAME(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR)
    RAYKILN_NAME(CL_PLATFORM_NOT_FOUND_KHR)
    // Their header needs Direct3D's. NVIDIA's extension has the same numbers.
    case -1006:
      return "CL_INVALID_D3D11_DEVICE_KHR";
    case -1007:
      return "CL_INVALID_D3D11_RESOURCE_KHR";
    case -1008:
      return "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR";
    default:
      return fmt::format("OpenCL error {}", status);
  }
#undef RAYKILN_NAME
}

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw DeviceError("{} failed: {}", call, error_name(status));
}

void call_at_status(cl_event event, cl_int status, std::function<void()> action) {
  using Action = std::function<void()>;
  const auto call = [](cl_event, cl_int, void* held) {
    (*std::unique_ptr<Action>(static_cast<Action*>(held)))();
  };
  auto* held = new Action(std::move(action));
  const cl_int result = clSetEventCallback(event, status, call, held);
  if (result == CL_SUCCESS) return;
  const std::unique_ptr<Action> refused(held);
  if (result == CL_INVALID_OPERATION) return poll_for_status(event, status, *refused);
  check(result, "clSetEventCallback");
}

bool has_extension(cl_device_id device, std::string_view name) {
  return query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

bool is_nvidia(cl_device_id device) { return has_extension(device, "cl_nv_device_attribute_query"); }

OwnedQueue Context::create_queue() const {
  cl_int status = CL_SUCCESS;
  OwnedQueue made(clCreateCommandQueue(context.get(), device, CL_QUEUE_PROFILING_ENABLE, &status));
  check(status, "clCreateCommandQueue");
  return made;
}

OwnedEvent Context::queue_marker(cl_command_queue on) const {
  cl_event event = nullptr;
  check_wait(clEnqueueMarkerWithWaitList(on, 0, nullptr, &event), "clEnqueueMarkerWithWaitList");
  return OwnedEvent(event);
}

void Context::report_fault(cl_int status) const {
  has_faulted = true;
  throw DeviceFault(info.name, error_name(status));
}

void Context::check_wait(cl_int status, const char* call) const {
  // OpenCL has no code for a fault; these are what drivers give, the last being NVIDIA's own.
  if (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE ||
      status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || status == -9999)
    report_fault(status);
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
    throw OutOfMemory("{} is out of memory: {} bytes were wanted in all ({})", info.name,
                      allocated_bytes.load(), error_name(status));
  check(status, call);
}

void Context::check_allocation(cl_int status, const char* call, size_t bytes) const {
  if (status == CL_SUCCESS) return;
  check_wait(clFinish(queue.get()), "clFinish");
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
      status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE)
    throw out_of_memory(info, bytes, allocated_bytes, error_name(status));
  check(status, call);
}

}  // namespace raykiln::compute::opencl
