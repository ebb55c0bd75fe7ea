#include "raykiln/d3d11.h"

#include "api/host_object.h"
#include "interop/d3d11/storage.h"

namespace raykiln_v1::detail {

/// Direct3D ties nothing to a thread.
struct D3d11Context {
  static bool is_current() { return true; }
};

struct D3d11TextureState : HostObject<engine::interop::d3d11::TextureStorage, TextureState, D3d11Context> {
  using HostObject::HostObject;
};

struct D3d11BufferState : HostObject<engine::interop::d3d11::BufferStorage, BufferState, D3d11Context> {
  using HostObject::HostObject;
};

}  // namespace raykiln_v1::detail

namespace raykiln_v1::d3d11 {
namespace {

using engine::interop::d3d11::BufferStorage, engine::interop::d3d11::TextureStorage;

template <class State, class Storage, class Resource>
std::shared_ptr<State> share(const compute::Device& device, Resource* resource, compute::Access access) {
  const auto& owner = state_of(device)->device;
  return owner->call([&] {
    Storage storage = Storage::adopt(resource);
    if (storage.is_immutable() && access != compute::Access::read)
      throw engine::Error("a resource of D3D11_USAGE_IMMUTABLE needs Access::read");
    return std::make_shared<State>(owner, std::move(storage), access);
  });
}

}  // namespace

compute::Device open_device(ID3D11Device* direct3d, std::string_view choice,
                            std::optional<compute::Api> api) {
  return detail::for_host([&] {
    if (!direct3d) throw engine::Error("the Direct3D device is null");
    const engine::compute::DeviceInfo info = detail::choose_device(choice, api);
    const engine::compute::ThreadContextGuard guard(info.backend);
    // A driver that shares keeps a reference of its own.
    const engine::compute::GraphicsContext context{.api = engine::compute::GraphicsContext::Api::d3d11,
                                                   .context = direct3d};
    return compute::Device(std::make_shared<detail::StreamState>(
        std::make_shared<detail::DeviceState>(engine::compute::open_device(info, context)), nullptr));
  });
}

Texture::Texture(const compute::Device& device, ID3D11Resource* texture, compute::Access access)
    : Handle(share<detail::D3d11TextureState, TextureStorage>(device, texture, access)) {}

bool Texture::is_shared() const { return state_->shared().is_shared(); }
std::string Texture::copy_reason() const { return state_->shared().copy_reason(); }
Acquired<compute::Texture> Texture::acquire() {
  return {compute::Texture(state_->memory()), state_->acquire()};
}

Buffer::Buffer(const compute::Device& device, ID3D11Buffer* buffer, compute::Access access)
    : Handle(share<detail::D3d11BufferState, BufferStorage>(device, buffer, access)) {}

bool Buffer::is_shared() const { return state_->shared().is_shared(); }
std::string Buffer::copy_reason() const { return state_->shared().copy_reason(); }
Acquired<compute::Buffer> Buffer::acquire() { return {compute::Buffer(state_->memory()), state_->acquire()}; }

void Buffer::update_bytes(std::span<const std::byte> source, size_t offset) {
  state_->change([&](BufferStorage storage) { storage.write_range(offset, source); });
}

}  // namespace raykiln_v1::d3d11
