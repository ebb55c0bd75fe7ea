#pragma once

// What the handles of raykiln/compute.h refer to.

#include <atomic>
#include <mutex>

#include "api/errors.h"
#include "compute/devices.h"
#include "raykiln/compute.h"

namespace raykiln_v1::detail {

class DeviceState {
 public:
  /// The device is leaked unless `may_close`, if given, says that closing is safe.
  explicit DeviceState(std::unique_ptr<engine::compute::Device> device, std::function<bool()> may_close = {})
      : device_(std::move(device)), backend_(device_->info().backend), may_close_(std::move(may_close)) {}
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;
  ~DeviceState() { destroy(device_, !may_close_ || may_close_()); }

  engine::compute::Device& get() const { return *device_; }

  /// Every public function that reaches the driver runs its body in this.
  template <class Body>
  decltype(auto) call(const Body& body) {
    const engine::compute::ThreadContextGuard guard(backend_);
    try {
      return body();
    } catch (const engine::compute::DeviceFault&) {
      has_faulted_ = true;
      rethrow_for_host();
    } catch (...) {
      rethrow_for_host();
    }
  }

  /// After a fault it is leaked, since a driver may then never return from freeing it.
  template <class T>
  void destroy(std::unique_ptr<T>& object, bool is_safe = true) {
    const engine::compute::ThreadContextGuard guard(backend_);
    if (is_safe && !has_faulted_) object.reset();
    std::ignore = object.release();
  }

 private:
  std::unique_ptr<engine::compute::Device> device_;
  engine::compute::Backend backend_;
  std::function<bool()> may_close_;
  std::atomic<bool> has_faulted_ = false;
};

/// An object of the engine's, which keeps its device open.
template <class T>
struct OnDevice {
  OnDevice(std::shared_ptr<DeviceState> device, std::unique_ptr<T> owned)
      : device(std::move(device)), owned(std::move(owned)) {}
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { device->destroy(owned); }

  const std::shared_ptr<DeviceState> device;
  std::unique_ptr<T> owned;
};

struct EventState : OnDevice<engine::compute::Event> {
  using OnDevice::OnDevice;
};

struct ProgramState : OnDevice<engine::compute::Program> {
  using OnDevice::OnDevice;
};

/// The device's main stream owns nothing.
struct StreamState : OnDevice<engine::compute::Stream> {
  using OnDevice::OnDevice;

  engine::compute::Stream& get() const { return owned ? *owned : device->get(); }
  std::shared_ptr<EventState> record() const { return std::make_shared<EventState>(device, get().record()); }
};

/// Orders the main stream's work on an object with the launches that use it on other streams. Its destructor
/// waits for those launches.
class StreamOrder {
 public:
  StreamOrder() = default;
  StreamOrder(const StreamOrder&) = delete;
  StreamOrder& operator=(const StreamOrder&) = delete;
  ~StreamOrder();

  void before_launch(const StreamState& stream);
  void after_launch(const StreamState& stream, std::shared_ptr<EventState> done);
  void before_transfer(DeviceState& device);
  /// Needed only if the transfer may still be under way.
  void after_transfer(const std::shared_ptr<DeviceState>& device);

 private:
  std::mutex mutex_;
  std::map<const StreamState*, std::shared_ptr<EventState>> launches_;  ///< The last on each stream.
  std::shared_ptr<EventState> transfer_;
};

/// What a launch must know of the memory that is bound.
struct MemoryUse {
  /// Empty if the device may use it now.
  std::string why_unavailable() const;

  StreamOrder order;
  const char* graphics_api = nullptr;  ///< The name of the one that it belongs to, if any.
  bool is_read_only = false;
  bool is_mapped = false;
  std::weak_ptr<void> hold;  ///< Alive while it is acquired.
};

template <class Resource>
struct MemoryState : OnDevice<Resource>, MemoryUse {
  using OnDevice<Resource>::OnDevice;

  /// Throws unless the device may use it now.
  Resource& get() const {
    if (const std::string reason = why_unavailable(); !reason.empty())
      throw engine::Error("this memory {}", reason);
    return graphics_api ? *acquired : *this->owned;
  }
  Resource& get_for_writing() const {
    if (is_read_only)
      throw engine::Error("this memory was shared with Access::read, so it cannot be written");
    return get();
  }

  Resource* acquired = nullptr;
};

struct BufferState : MemoryState<engine::compute::Buffer> {
  using MemoryState::MemoryState;
  size_t shape = 0;  ///< Bytes.
};

struct TextureState : MemoryState<engine::compute::Texture> {
  using MemoryState::MemoryState;
  engine::compute::TextureShape shape;
};

struct KernelState : OnDevice<engine::compute::Kernel> {
  using OnDevice::OnDevice;

  std::map<std::string, std::shared_ptr<MemoryUse>> bound;
  StreamOrder order;
};

/// The best device that the choice names.
engine::compute::DeviceInfo choose_device(std::string_view choice, std::optional<compute::Api> api);

engine::compute::TextureShape texture_shape(int dimensions, compute::Size size, compute::Format format);

}  // namespace raykiln_v1::detail
