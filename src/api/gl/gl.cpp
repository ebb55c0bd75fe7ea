#include "raykiln/gl.h"

#include <utility>

#include "api/compute/states.h"
#include "interop/gl_context.h"
#include "interop/shared.h"

namespace raykiln_v1::detail {

/// A GL object of the host's, and the handle under which kernels know it.
template <class Storage, class Memory>
class GlState : public std::enable_shared_from_this<GlState<Storage, Memory>> {
 public:
  using Shared = engine::interop::Shared<Storage>;

  GlState(const std::shared_ptr<DeviceState>& device, Storage storage, compute::Access access)
      : device_(device), memory_(std::make_shared<Memory>(device, nullptr)), access_(access) {
    using engine::interop::KernelUse;
    memory_->is_of_gl = true;
    memory_->is_read_only = access == compute::Access::read;
    memory_->shape = storage.shape();
    shared_ = std::make_unique<Shared>(device->get(), std::move(storage),
                                       memory_->is_read_only ? KernelUse::read : KernelUse::read_write);
    shared_->note_gl_change();
  }
  GlState(const GlState&) = delete;
  GlState& operator=(const GlState&) = delete;
  ~GlState() { device_->destroy(shared_, !shared_->is_shared() || is_context_current()); }

  const Shared& shared() const { return *shared_; }
  const std::shared_ptr<Memory>& memory() const { return memory_; }

  /// It stays acquired while the result lives.
  std::shared_ptr<void> acquire() {
    return device_->call([&] {
      if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
      if (map_) throw engine::Error("this GL object is acquired already");
      check_usable();
      if (access_ != compute::Access::write) shared_->note_gl_change();
      auto map = std::make_unique<Map>(shared_->acquire());
      memory_->order.after_transfer(device_);
      memory_->acquired = &**map;
      map_ = std::move(map);
      std::shared_ptr<void> hold(nullptr, [self = this->shared_from_this()](void*) mutable {
        // Weak pointers keep a deleter, so it must let go itself.
        std::exchange(self, nullptr)->release();
      });
      memory_->gl_hold = hold;
      return hold;
    });
  }

 private:
  using Map = engine::compute::ScopedMap<typename Storage::Resource>;

  bool is_context_current() const { return engine::interop::current_context() == context_; }

  void check_usable() const {
    if (!is_context_current())
      throw engine::Error("the GL context of this object is not current on this thread");
    shared_->storage().check_unchanged();
  }

  void release() noexcept {
    try {
      device_->call([&] {
        memory_->order.before_transfer(*device_);
        // A driver that shares needs the context to give the object back.
        if (!shared_->is_shared() || is_context_current()) map_.reset();
        check_usable();
        shared_->for_drawing();
        // CUDA orders drawing after its kernels, but not GL's copies to and from the host.
        if (shared_->is_shared()) device_->get().finish();
      });
    } catch (const std::exception& error) {
      engine::log::error(error);
      failure_ = std::current_exception();
      device_->destroy(map_, !shared_->is_shared() || is_context_current());
    }
  }

  const engine::compute::GraphicsContext context_ = engine::interop::require_current_context();
  std::shared_ptr<DeviceState> device_;
  std::shared_ptr<Memory> memory_;
  compute::Access access_;
  std::unique_ptr<Shared> shared_;
  std::unique_ptr<Map> map_;
  std::exception_ptr failure_;
};

struct GlTextureState : GlState<engine::interop::TextureStorage, TextureState> {
  using GlState::GlState;
};

struct GlBufferState : GlState<engine::interop::BufferStorage, BufferState> {
  using GlState::GlState;
};

}  // namespace raykiln_v1::detail

namespace raykiln_v1::gl {
namespace {

template <class State, class Adopt>
std::shared_ptr<State> share(const compute::Device& device, compute::Access access, const Adopt& adopt) {
  const auto& owner = state_of(device)->device;
  return owner->call([&] {
    engine::interop::require_current_context();
    return std::make_shared<State>(owner, adopt(), access);
  });
}

}  // namespace

compute::Device open_device(std::string_view choice, std::optional<compute::Api> api) {
  return detail::for_host([&] {
    const engine::compute::GraphicsContext context = engine::interop::require_current_context();
    const engine::compute::DeviceInfo info = detail::choose_device(choice, api);
    const engine::compute::ThreadContextGuard guard(info.backend);
    // An OpenCL context that shares refers to GL's, which may be gone unless it is current.
    const bool may_share_context = info.backend == engine::compute::Backend::opencl && info.is_gpu;
    const auto device = std::make_shared<detail::DeviceState>(
        engine::compute::open_device(info, context),
        [=] { return !may_share_context || engine::interop::current_context() == context; });
    return compute::Device(std::make_shared<detail::StreamState>(device, nullptr));
  });
}

Texture::Texture(const compute::Device& device, unsigned target, unsigned name, compute::Access access)
    : Handle(share<detail::GlTextureState>(
          device, access, [&] { return engine::interop::TextureStorage::adopt(target, name); })) {}

bool Texture::is_shared() const { return state_->shared().is_shared(); }
std::string Texture::copy_reason() const { return state_->shared().copy_reason(); }
Acquired<compute::Texture> Texture::acquire() {
  return {compute::Texture(state_->memory()), state_->acquire()};
}

Buffer::Buffer(const compute::Device& device, unsigned name, compute::Access access)
    : Handle(share<detail::GlBufferState>(device, access,
                                          [&] { return engine::interop::BufferStorage::adopt(name); })) {}

bool Buffer::is_shared() const { return state_->shared().is_shared(); }
std::string Buffer::copy_reason() const { return state_->shared().copy_reason(); }
Acquired<compute::Buffer> Buffer::acquire() { return {compute::Buffer(state_->memory()), state_->acquire()}; }

}  // namespace raykiln_v1::gl
