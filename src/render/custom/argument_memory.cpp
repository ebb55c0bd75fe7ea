#include "render/custom/argument_memory.h"

#include <algorithm>
#include <utility>

#include "compute/numbers.h"

namespace raykiln {
namespace {

/// A texture of the device's own, which needs no borrowing.
class DeviceTexture final : public compute::InteropResource<compute::Texture> {
 public:
  DeviceTexture(compute::Device& device, const compute::TextureShape& shape, std::span<const float> values)
      : texture_(device.create_texture(shape)) {
    texture_->write(values);
  }

 private:
  compute::Texture& map_resource() override { return *texture_; }
  void unmap_resource() noexcept override {}

  std::unique_ptr<compute::Texture> texture_;
};

compute::Sampler sampler_of(const TextureArgument& texture) {
  using enum compute::Addressing;
  constexpr std::array by_wrap{repeat, clamp, mirror, border};
  return {texture.linear_filter,
          texture.normalized,
          {by_wrap[int(texture.wrap[0])], by_wrap[int(texture.wrap[1])], by_wrap[int(texture.wrap[2])]}};
}

}  // namespace

ArgumentMemory::ArgumentMemory(compute::Device& device, compute::TextureFactory make_texture)
    : device_(device), make_texture_(std::move(make_texture)) {
  if (!make_texture_)
    make_texture_ = [&device](const compute::TextureShape& shape, std::span<const float> values) {
      return std::make_unique<DeviceTexture>(device, shape, values);
    };
}

void ArgumentMemory::reset(const LaunchPlan& plan, size_t pixels) {
  std::map<std::string, HeldBuffer> old_buffers = std::exchange(buffers_, {});
  std::map<std::string, HeldTexture> old_textures = std::exchange(textures_, {});
  for (const PassPlan& pass : plan.passes) {
    for (const PassPlan::Given& given : pass.given) {
      if (const auto* buffer = std::get_if<BufferArgument>(&given.argument.value)) {
        const auto [place, is_new] = buffers_.try_emplace(given.key, std::move(old_buffers[given.key]));
        if (is_new) reset_buffer(place->second, *buffer, pixels);
        place->second.may_have_changed |= !given.parameter->is_const;
      } else if (const auto* texture = std::get_if<TextureArgument>(&given.argument.value)) {
        HeldTexture& held =
            textures_.try_emplace(given.key, std::move(old_textures[given.key])).first->second;
        if (held.texels == texture->texels) continue;
        const Texels& texels = *texture->texels;
        held = {};
        held = {texture->texels,
                make_texture_({texels.dimensions, texels.size, texels.channels}, texels.values)};
      }
    }
  }
}

void ArgumentMemory::reset_buffer(HeldBuffer& held, const BufferArgument& argument, size_t pixels) {
  const size_t bytes =
      argument.contents ? argument.contents->size() : argument.bytes + argument.bytes_per_pixel * pixels;
  if (!held.buffer || held.buffer->bytes() != bytes) {
    held = {};
    held.buffer = device_.create_buffer(bytes);
  }
  if (held.may_have_changed || held.contents != argument.contents)
    argument.contents ? held.buffer->write(*argument.contents) : held.buffer->clear();
  held.contents = argument.contents;
  held.may_have_changed = false;
}

std::vector<compute::Buffer*> ArgumentMemory::writable_buffers(const LaunchPlan& plan) const {
  std::vector<compute::Buffer*> buffers;
  for (const PassPlan& pass : plan.passes)
    for (const PassPlan::Given& given : pass.given) {
      if (!std::holds_alternative<BufferArgument>(given.argument.value) || given.parameter->is_const)
        continue;
      compute::Buffer* buffer = buffers_.at(given.key).buffer.get();
      if (std::ranges::count(buffers, buffer) == 0) buffers.push_back(buffer);
    }
  return buffers;
}

std::map<std::string, compute::ScopedMap<compute::Texture>> ArgumentMemory::map_textures() {
  std::map<std::string, compute::ScopedMap<compute::Texture>> maps;
  for (const auto& [key, held] : textures_) maps.emplace(key, held.interop->acquire());
  return maps;
}

void ArgumentMemory::bind(const PassPlan& pass, compute::Kernel& kernel,
                          const std::map<std::string, compute::ScopedMap<compute::Texture>>& textures) const {
  for (const PassPlan::Given& given : pass.given) {
    const std::string& name = given.parameter->name;
    if (const auto* numbers = std::get_if<NumberArgument>(&given.argument.value))
      kernel.set_bytes(name, encode_numbers(given.parameter->number, numbers->values));
    else if (const auto* texture = std::get_if<TextureArgument>(&given.argument.value))
      kernel.set(name, *textures.at(given.key), sampler_of(*texture));
    else
      kernel.set(name, *buffers_.at(given.key).buffer);
  }
}

}  // namespace raykiln
