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

}  // namespace

std::string read_memory(std::span<const DeviceMemory> parts) {
  std::string bytes;
  for (const DeviceMemory& part : parts) {
    bytes.resize(bytes.size() + part.layout.bytes);
    const auto target = std::as_writable_bytes(std::span(bytes)).last(part.layout.bytes);
    part.buffer ? part.buffer->read_bytes(target, 0) : part.image->read_bytes(target);
  }
  return bytes;
}

ArgumentMemory::ArgumentMemory(compute::Device& device, FrameTools& tools,
                               compute::TextureFactory make_texture)
    : device_(device), tools_(tools), make_texture_(std::move(make_texture)) {
  if (!make_texture_)
    make_texture_ = [&device](const compute::TextureShape& shape, std::span<const float> values) {
      return std::make_unique<DeviceTexture>(device, shape, values);
    };
}

void ArgumentMemory::reset(const LaunchPlan& plan, ivec2 picture_size, size_t guarded_threads) {
  all_.clear();
  std::erase_if(held_, [&](const auto& held) {
    return std::ranges::count(plan.memory, held.first, &MemoryPlan::key) == 0;
  });
  for (const MemoryPlan& memory : plan.memory) {
    Held& held = held_[memory.key];
    const auto* texture = std::get_if<TextureArgument>(&memory.argument.value);
    const MemoryLayout layout = texture
                                    ? MemoryLayout{.bytes = std::span(texture->texels->values).size_bytes(),
                                                   .picture_size = texture->texels->size}
                                    : layout_of(memory.argument, *memory.parameter, picture_size);
    if (held.argument.value != memory.argument.value || held.layout != layout)
      held = {memory.argument, layout};
    if (texture && !held.texture) {
      const Texels& texels = *texture->texels;
      held.texture = make_texture_({texels.dimensions, texels.size, texels.channels}, texels.values);
    }
    if (memory.kind == MemoryPlan::Kind::buffer) reset_buffer(held, memory, guarded_threads);
    if (memory.kind == MemoryPlan::Kind::image) reset_image(held, memory);
    held.is_forgotten = false;
    if (!texture) all_.push_back({memory.key, layout, held.buffer(), held.image.get()});
  }
}

void ArgumentMemory::forget() {
  for (auto& [key, held] : held_) held.is_forgotten = true;
}

void ArgumentMemory::reset_buffer(Held& held, const MemoryPlan& plan, size_t guarded_threads) {
  if (guarded_threads > 0 ? !held.guarded : !held.plain) {
    held = {held.argument, held.layout, true, true};
    if (guarded_threads > 0)
      held.guarded = std::make_unique<GuardedBuffer>(device_, held.layout.bytes, guarded_threads);
    else
      held.plain = device_.create_buffer(held.layout.bytes);
  }
  if (held.may_have_changed && (held.is_forgotten || !plan.keeps())) {
    const auto& contents = std::get<BufferArgument>(plan.argument.value).contents;
    if (const auto numbers = converted_contents(plan.argument, *plan.parameter))
      held.buffer()->write(*numbers);
    else
      contents ? held.buffer()->write(*contents) : held.buffer()->clear();
    held.may_have_changed = false;
  }
  held.may_have_changed |= plan.is_written;
}

void ArgumentMemory::reset_image(Held& held, const MemoryPlan& plan) {
  const auto start = [&](std::unique_ptr<compute::Texture>& image, bool keeps) {
    if (image && keeps && !held.is_forgotten) return;
    if (!image) image = device_.create_texture({.size = {held.layout.picture_size, 1}});
    tools_.clear(*image);
  };
  start(held.image, plan.keeps());
  plan.has_last ? start(held.last_image, true) : held.last_image.reset();
}

void ArgumentMemory::keep_last_images() {
  for (const auto& [key, held] : held_)
    if (held.last_image) tools_.crop(*held.image, ivec2(0), *held.last_image);
}

void ArgumentMemory::check_guards(const PassPlan& pass) {
  std::string faults;
  for (const PassPlan::Bound& bound : pass.bound) {
    const Held& held = held_.at(bound.key);
    if (!held.guarded || bound.aspect != PassPlan::Bound::Aspect::contents) continue;
    if (const auto damage = held.guarded->find_damage())
      faults += fmt::format("{}{}: kernel '{}' wrote outside buffer '{}', which has {} bytes: {}",
                            faults.empty() ? "" : "; ", bound.parameter->place, pass.pass.entry,
                            bound.parameter->name, held.layout.bytes, *damage);
  }
  if (!faults.empty()) throw Error("{}", faults);
}

const DeviceMemory* find_memory(std::span<const DeviceMemory> all, std::string_view key) {
  const auto found = std::ranges::find(all, key, &DeviceMemory::key);
  return found == all.end() ? nullptr : &*found;
}

ArgumentMemory::MappedTextures ArgumentMemory::map_textures() {
  MappedTextures maps;
  for (const auto& [key, held] : held_)
    if (held.texture) maps.emplace(key, held.texture->acquire());
  return maps;
}

void ArgumentMemory::bind(const PassPlan& pass, compute::Kernel& kernel,
                          const MappedTextures& textures) const {
  using Aspect = PassPlan::Bound::Aspect;
  for (const auto& [parameter, values] : pass.given)
    kernel.set_bytes(parameter->name, encode_numbers(parameter->number, values));
  for (const auto& [parameter, key, aspect, sampler] : pass.bound) {
    const std::string& name = parameter->name;
    const Held& held = held_.at(key);
    if (aspect == Aspect::size)
      kernel.set(name, held.layout.picture_size);
    else if (aspect == Aspect::bytes)
      kernel.set(name, uint64_t(held.layout.bytes));
    else if (held.buffer())
      kernel.set(name, *held.buffer());
    else if (parameter->kind == compute::ParameterKind::written_image)
      kernel.set(name, *held.image);
    else
      kernel.set(name,
                 held.texture                      ? *textures.at(key)
                 : aspect == Aspect::last_contents ? *held.last_image
                                                   : *held.image,
                 sampler);
  }
}

}  // namespace raykiln
