#include <algorithm>

#include "api/compute/states.h"

namespace raykiln_v1::detail {
namespace {

using engine::compute::ChannelType;

/// In the order of compute::Format.
constexpr std::array<std::pair<int, ChannelType>, 5> formats{{{4, ChannelType::float32},
                                                              {4, ChannelType::float16},
                                                              {4, ChannelType::unorm8},
                                                              {1, ChannelType::float32},
                                                              {1, ChannelType::unorm8}}};

template <class State, class Action>
void fetch(State& memory, const Action& action) {
  memory.device->call([&] {
    const auto& resource = memory.get();
    memory.order.before_transfer(*memory.device);
    action(resource);
  });
}

template <class State, class Action>
void store(State& memory, const Action& action) {
  memory.device->call([&] {
    auto& resource = memory.get_for_writing();
    memory.order.before_transfer(*memory.device);
    action(resource);
    memory.order.after_transfer(memory.device);
  });
}

/// A buffer in host memory. One of a graphics API's stays acquired for as long.
class HostMapping {
 public:
  HostMapping(std::shared_ptr<BufferState> buffer, compute::Access access)
      : buffer_(std::move(buffer)), hold_(buffer_->hold.lock()) {
    auto& resource = access == compute::Access::read ? buffer_->get() : buffer_->get_for_writing();
    buffer_->order.before_transfer(*buffer_->device);
    mapping_ =
        std::make_unique<engine::compute::Mapping<std::byte>>(resource, engine::compute::Access(access));
    buffer_->is_mapped = true;
  }
  HostMapping(const HostMapping&) = delete;
  HostMapping& operator=(const HostMapping&) = delete;

  ~HostMapping() {
    buffer_->is_mapped = false;
    buffer_->device->destroy(mapping_);
    try {
      buffer_->device->call([&] { buffer_->order.after_transfer(buffer_->device); });
    } catch (const Error& error) {
      engine::log::error(error);
    }
  }

  void* data() const { return mapping_->data(); }

 private:
  std::shared_ptr<BufferState> buffer_;
  std::shared_ptr<void> hold_;
  std::unique_ptr<engine::compute::Mapping<std::byte>> mapping_;
};

}  // namespace

std::string MemoryUse::why_unavailable() const {
  if (graphics_api && hold.expired()) return fmt::format("belongs to {}, and is not acquired", graphics_api);
  return is_mapped ? "is mapped" : "";
}

engine::compute::TextureShape texture_shape(int dimensions, compute::Size size, compute::Format format) {
  if (size_t(format) >= formats.size()) throw engine::Error("there is no texture format {}", int(format));
  const auto [channels, type] = formats[size_t(format)];
  return {dimensions, {size.x, size.y, size.z}, channels, type};
}

}  // namespace raykiln_v1::detail

namespace raykiln_v1::compute {

size_t Buffer::bytes() const { return state_->shape; }

void Buffer::write_bytes(std::span<const std::byte> source, size_t offset) {
  detail::store(*state_, [&](auto& buffer) { buffer.write_bytes(source, offset); });
}

void Buffer::read_bytes(std::span<std::byte> target, size_t offset) const {
  detail::fetch(*state_, [&](const auto& buffer) { buffer.read_bytes(target, offset); });
}

void Buffer::clear() {
  detail::store(*state_, [](auto& buffer) { buffer.clear(); });
}

void* Buffer::cuda_address() const {
  return state_->device->call([&] { return state_->get().lend(); });
}

std::shared_ptr<void> Buffer::map_bytes(Access access) {
  return state_->device->call([&] {
    const auto mapping = std::make_shared<detail::HostMapping>(state_, access);
    return std::shared_ptr<void>(mapping, mapping->data());
  });
}

int Texture::dimensions() const { return state_->shape.dimensions; }

Size Texture::size() const { return {state_->shape.size.x, state_->shape.size.y, state_->shape.size.z}; }

Format Texture::format() const {
  const auto found =
      std::ranges::find(detail::formats, std::pair(state_->shape.channels, state_->shape.type));
  return Format(found - detail::formats.begin());
}

size_t Texture::bytes() const { return state_->shape.bytes(); }

void Texture::write_bytes(std::span<const std::byte> texels) {
  detail::store(*state_, [&](auto& texture) { texture.write_bytes(texels); });
}

void Texture::read_bytes(std::span<std::byte> texels) const {
  detail::fetch(*state_, [&](const auto& texture) { texture.read_bytes(texels); });
}

}  // namespace raykiln_v1::compute
