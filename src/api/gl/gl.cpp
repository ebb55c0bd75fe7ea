#include "raykiln/gl.h"

#include "api/host_object.h"
#include "interop/gl_context.h"
#include "interop/gl_shared.h"

namespace raykiln_v1::detail {

/// The context that is current as this is made.
class GlContext {
 public:
  bool is_current() const { return engine::interop::current_context() == context_; }

 private:
  const engine::compute::GraphicsContext context_ = engine::interop::require_current_context();
};

struct GlTextureState : HostObject<engine::interop::TextureStorage, TextureState, GlContext> {
  using HostObject::HostObject;
};

struct GlBufferState : HostObject<engine::interop::BufferStorage, BufferState, GlContext> {
  using HostObject::HostObject;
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
