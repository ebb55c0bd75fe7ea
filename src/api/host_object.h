#pragma once

#include <utility>

#include "api/compute/states.h"
#include "interop/shared.h"

namespace raykiln_v1::detail {

/// An object of the host's graphics API, and the handle under which kernels know it. Context tells whether
/// this thread may use the object.
template <class Storage, class Memory, class Context>
class HostObject : public std::enable_shared_from_this<HostObject<Storage, Memory, Context>> {
 public:
  using Shared = engine::interop::Shared<Storage>;

  HostObject(const std::shared_ptr<DeviceState>& device, Storage storage, compute::Access access)
      : device_(device), memory_(std::make_shared<Memory>(device, nullptr)), access_(access) {
    using engine::interop::KernelUse;
    memory_->graphics_api = Storage::api_name;
    memory_->is_read_only = access == compute::Access::read;
    memory_->shape = storage.shape();
    shared_ = std::make_unique<Shared>(device->get(), std::move(storage),
                                       memory_->is_read_only ? KernelUse::read : KernelUse::read_write);
    shared_->note_change();
  }
  HostObject(const HostObject&) = delete;
  HostObject& operator=(const HostObject&) = delete;
  ~HostObject() { device_->destroy(shared_, !shared_->is_shared() || context_.is_current()); }

  const Shared& shared() const { return *shared_; }
  const std::shared_ptr<Memory>& memory() const { return memory_; }

  /// It stays acquired while the result lives.
  std::shared_ptr<void> acquire() {
    return device_->call([&] {
      if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
      if (map_) throw engine::Error("this {} object is acquired already", Storage::api_name);
      check_usable();
      if (access_ != compute::Access::write) shared_->note_change();
      auto map = std::make_unique<Map>(shared_->acquire());
      memory_->order.after_transfer(device_);
      memory_->acquired = &**map;
      map_ = std::move(map);
      std::shared_ptr<void> hold(nullptr, [self = this->shared_from_this()](void*) mutable {
        // Weak pointers keep a deleter, so it must let go itself.
        std::exchange(self, nullptr)->release();
      });
      memory_->hold = hold;
      return hold;
    });
  }

  /// Has the graphics API change the object, where kernels see it whatever their access.
  template <class Change>
  void change(const Change& by) {
    device_->call([&] {
      shared_->for_changing();
      by(Storage(shared_->storage()));
    });
  }

 private:
  using Map = engine::compute::ScopedMap<typename Storage::Resource>;

  void check_usable() const {
    if (!context_.is_current())
      throw engine::Error("the GL context of this object is not current on this thread");
    shared_->storage().check_unchanged();
  }

  void release() noexcept {
    try {
      device_->call([&] {
        memory_->order.before_transfer(*device_);
        // A driver that shares needs the context to give the object back.
        if (!shared_->is_shared() || context_.is_current()) map_.reset();
        check_usable();
        shared_->for_drawing();
        // CUDA orders drawing after its kernels, but not the API's copies to and from the host.
        if (shared_->is_shared()) device_->get().finish();
      });
    } catch (const std::exception& error) {
      engine::log::error(error);
      failure_ = std::current_exception();
      device_->destroy(map_, !shared_->is_shared() || context_.is_current());
    }
  }

  const Context context_{};
  std::shared_ptr<DeviceState> device_;
  std::shared_ptr<Memory> memory_;
  compute::Access access_;
  std::unique_ptr<Shared> shared_;
  std::unique_ptr<Map> map_;
  std::exception_ptr failure_;
};

}  // namespace raykiln_v1::detail
