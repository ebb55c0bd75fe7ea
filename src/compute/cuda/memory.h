#pragma once

#include <list>
#include <mutex>

#include "compute/cuda/api.h"

namespace raykiln::compute::cuda {

/// The 64 bits that a kernel gets for a buffer or texture. They are read at each launch, since those of a
/// shared object may change whenever it is mapped.
using ArgumentCell = std::shared_ptr<unsigned long long>;

class CudaBuffer final : public Buffer {
 public:
  CudaBuffer(Context& context, size_t bytes);
  /// Has no memory until `move_to`.
  CudaBuffer(Context& context, const GraphicsBuffer& buffer);
  CudaBuffer(const Context& context, CUdeviceptr address, size_t bytes) : context_(context), bytes_(bytes) {
    move_to(address);
  }
  ~CudaBuffer() override;

  const Context& context() const { return context_; }
  const ArgumentCell& address() const { return address_; }
  void move_to(CUdeviceptr address) { *address_ = address; }

  size_t bytes() const override { return bytes_; }
  void write_bytes(std::span<const std::byte> source, size_t offset) override;
  void read_bytes(std::span<std::byte> target, size_t offset) const override;
  void clear() override;
  std::unique_ptr<Buffer> part(size_t offset, size_t bytes) override;
  void* lend() override;

 private:
  void await_borrowers() const;
  void* begin_mapping(Access access) override;
  void end_mapping(void* memory, Access access) noexcept override;

  const Context& context_;
  size_t bytes_;
  std::atomic<bool> is_lent_ = false;
  Owned<CUdeviceptr, &Driver::cuMemFree> memory_{context_};
  std::optional<CountedBytes> counted_;
  ArgumentCell address_ = std::make_shared<unsigned long long>();
  std::list<std::vector<std::byte>> mapped_copies_;
};

class CudaTexture final : public Texture {
 public:
  CudaTexture(Context& context, const TextureShape& shape);
  /// Has no array until `move_to`.
  CudaTexture(Context& context, const GraphicsTexture& texture);

  const Context& context() const { return context_; }
  /// A texture object with that sampler or, with none, the surface object.
  ArgumentCell view(const std::optional<Sampler>& sampler) const;
  void move_to(CUarray array);

  TextureShape shape() const override { return shape_; }
  void write_bytes(std::span<const std::byte> texels) override;
  void read_bytes(std::span<std::byte> texels) const override;

 private:
  struct View {
    View(const Context& context, const std::optional<Sampler>& sampler)
        : sampler(sampler), surface(context), texture(context) {}

    std::optional<Sampler> sampler;
    Owned<CUsurfObject, &Driver::cuSurfObjectDestroy> surface;
    Owned<CUtexObject, &Driver::cuTexObjectDestroy> texture;
    ArgumentCell cell = std::make_shared<unsigned long long>();
  };

  void create_object(View& view) const;
  CUDA_MEMCPY3D whole_copy(size_t bytes) const;

  const Context& context_;
  TextureShape shape_;
  Owned<CUarray, &Driver::cuArrayDestroy> own_array_{context_};
  std::optional<CountedBytes> counted_;
  CUarray array_ = nullptr;
  mutable std::mutex views_mutex_;
  mutable std::list<View> views_;
};

}  // namespace raykiln::compute::cuda
