#pragma once

#include "compute/opencl/api.h"

namespace raykiln::compute::opencl {

class MemoryObject {
 public:
  MemoryObject(Context& context, OwnedMemory memory, size_t bytes)
      : context_(context), memory_(std::move(memory)), counted_(context.allocated_bytes, bytes) {}

  const Context& context() const { return context_; }
  cl_command_queue queue() const { return context_.queue.get(); }
  cl_mem handle() const { return memory_.get(); }

 protected:
  Context& context_;

 private:
  OwnedMemory memory_;
  CountedBytes counted_;
};

class ClBuffer final : public Buffer, public MemoryObject {
 public:
  ClBuffer(Context& context, size_t bytes);
  ClBuffer(Context& context, OwnedMemory memory, const GraphicsBuffer& buffer)
      : MemoryObject(context, std::move(memory), buffer.bytes), bytes_(buffer.bytes) {}
  /// Its memory is counted elsewhere.
  ClBuffer(Context& context, OwnedMemory memory, size_t bytes)
      : MemoryObject(context, std::move(memory), 0), bytes_(bytes) {}

  size_t bytes() const override { return bytes_; }
  void write_bytes(std::span<const std::byte> source, size_t offset) override;
  void read_bytes(std::span<std::byte> target, size_t offset) const override;
  void clear() override;
  std::unique_ptr<Buffer> part(size_t offset, size_t bytes) override;

 private:
  void* begin_mapping(Access access) override;
  void end_mapping(void* memory, Access access) noexcept override;

  size_t bytes_;
};

class ClTexture final : public Texture, public MemoryObject {
 public:
  ClTexture(Context& context, const TextureShape& shape);
  ClTexture(Context& context, OwnedMemory memory, const GraphicsTexture& texture)
      : MemoryObject(context, std::move(memory), texture.shape.bytes()), shape_(texture.shape) {}

  TextureShape shape() const override { return shape_; }
  void write_bytes(std::span<const std::byte> texels) override;
  void read_bytes(std::span<std::byte> texels) const override;

 private:
  TextureShape shape_;
};

}  // namespace raykiln::compute::opencl
