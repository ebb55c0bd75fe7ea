#pragma once

#include <CL/cl.h>

#include <functional>

#include "compute/backend.h"
#include "compute/compile_clock.h"

namespace raykiln::compute::opencl {

std::string error_name(cl_int status);
void check(cl_int status, const char* call);

template <auto release>
struct Release {
  void operator()(auto* handle) const { release(handle); }
};
template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<release>>;

using OwnedMemory = Owned<cl_mem, clReleaseMemObject>;
using OwnedQueue = Owned<cl_command_queue, clReleaseCommandQueue>;
using OwnedEvent = Owned<cl_event, clReleaseEvent>;

/// The text that a clGet...Info function gives, or none if it fails.
template <class Query, class... Keys>
std::string query_text(Query query, Keys... keys) {
  size_t size = 0;
  if (query(keys..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if (query(keys..., size, text.data(), nullptr) != CL_SUCCESS) return {};
  text.resize(std::min(text.find('\0'), size));
  return text;
}

/// Zero if the device does not know the property.
template <class T>
T device_property(cl_device_id device, cl_device_info property) {
  T value{};
  clGetDeviceInfo(device, property, sizeof(T), &value, nullptr);  // NOLINT(bugprone-sizeof-expression)
  return value;
}

/// Has the driver call `action` once, from any thread, when the event reaches that status.
void call_at_status(cl_event event, cl_int status, std::function<void()> action);

bool has_extension(cl_device_id device, std::string_view name);
bool is_nvidia(cl_device_id device);

/// What a device shares with all that it makes.
struct Context {
  DeviceInfo info;
  cl_device_id device = nullptr;
  bool has_true_stamps = false;  ///< Whether the times of its markers are known to be right.
  Owned<cl_context, clReleaseContext> context;
  OwnedQueue queue;  ///< The main stream.
  std::atomic<size_t> allocated_bytes = 0;
  mutable std::atomic<bool> has_faulted = false;
  /// The driver's callbacks share it, and may outlive the device.
  std::shared_ptr<CompileClock> compile_clock = std::make_shared<CompileClock>();

  OwnedQueue create_queue() const;
  OwnedEvent queue_marker(cl_command_queue on) const;
  [[noreturn]] void report_fault(cl_int status) const;
  /// For calls that wait for the queue, which is where a kernel's fault comes to light.
  void check_wait(cl_int status, const char* call) const;
  void check_allocation(cl_int status, const char* call, size_t bytes) const;
};

}  // namespace raykiln::compute::opencl
