#include "compute/cuda/memory.h"

#include <bit>

namespace raykiln::compute::cuda {
namespace {

ivec3 largest_array(CUdevice device, int dimensions) {
  const auto limit = [&](CUdevice_attribute attribute) { return device_attribute(device, attribute); };
  if (dimensions == 1) return {limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH), 1, 1};
  if (dimensions == 2)
    return {limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH),
            limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT), 1};
  return {limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH),
          limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT),
          limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH)};
}

CUaddress_mode address_mode(Addressing addressing) {
  switch (addressing) {
    case Addressing::repeat:
      return CU_TR_ADDRESS_MODE_WRAP;
    case Addressing::clamp:
      return CU_TR_ADDRESS_MODE_CLAMP;
    case Addressing::mirror:
      return CU_TR_ADDRESS_MODE_MIRROR;
    default:
      return CU_TR_ADDRESS_MODE_BORDER;
  }
}

}  // namespace

CudaBuffer::CudaBuffer(Context& context, size_t bytes) : context_(context), bytes_(bytes) {
  check_memory_cap(context.info, bytes, context.allocated_bytes);
  context.check_allocation(context.api().cuMemAlloc(memory_.put(), std::max<size_t>(bytes, 16)), "cuMemAlloc",
                           bytes);
  counted_.emplace(context.allocated_bytes, bytes);
  move_to(memory_.get());
}

CudaBuffer::CudaBuffer(Context& context, const GraphicsBuffer& buffer)
    : context_(context),
      bytes_(buffer.bytes),
      counted_(std::in_place, context.allocated_bytes, buffer.bytes) {}

CudaBuffer::~CudaBuffer() {
  if (is_lent_) context_.api().cuCtxSynchronize();
}

void CudaBuffer::await_borrowers() const {
  if (is_lent_) context_.check(context_.api().cuCtxSynchronize(), "cuCtxSynchronize");
}

void* CudaBuffer::lend() {
  is_lent_ = true;
  return std::bit_cast<void*>(*address_);
}

void CudaBuffer::write_bytes(std::span<const std::byte> source, size_t offset) {
  check_buffer_range(*this, offset, source.size());
  if (source.empty()) return;
  context_.check(
      context_.api().cuMemcpyHtoDAsync(*address_ + offset, source.data(), source.size(), context_.stream()),
      "cuMemcpyHtoDAsync");
  // Up to this size the driver has taken its own copy by now.
  constexpr size_t staged_bytes = 64 << 10;
  if (source.size() > staged_bytes) context_.finish();
}

void CudaBuffer::read_bytes(std::span<std::byte> target, size_t offset) const {
  check_buffer_range(*this, offset, target.size());
  if (target.empty()) return;
  await_borrowers();
  context_.check(
      context_.api().cuMemcpyDtoHAsync(target.data(), *address_ + offset, target.size(), context_.stream()),
      "cuMemcpyDtoHAsync");
  context_.finish();
}

std::unique_ptr<Buffer> CudaBuffer::part(size_t offset, size_t bytes) {
  check_buffer_range(*this, offset, bytes);
  return std::make_unique<CudaBuffer>(context_, *address_ + offset, bytes);
}

void CudaBuffer::clear() {
  await_borrowers();
  if (bytes_ > 0)
    context_.check(context_.api().cuMemsetD8Async(*address_, 0, bytes_, context_.stream()),
                   "cuMemsetD8Async");
}

// The host cannot address a card's memory, so a mapping is a copy.
void* CudaBuffer::begin_mapping(Access access) {
  std::vector<std::byte> copy(bytes_);
  if (access != Access::write) read_bytes(copy, 0);
  return mapped_copies_.emplace_back(std::move(copy)).data();
}

void CudaBuffer::end_mapping(void* memory, Access access) noexcept {
  if (access != Access::read && bytes_ > 0) {
    context_.api().cuMemcpyHtoDAsync(*address_, memory, bytes_, context_.stream());
    context_.api().cuStreamSynchronize(context_.stream());
  }
  mapped_copies_.remove_if([&](const std::vector<std::byte>& copy) { return copy.data() == memory; });
}

CudaTexture::CudaTexture(Context& context, const TextureShape& shape) : context_(context), shape_(shape) {
  check_texture_shape(shape, largest_array(context.device, shape.dimensions));
  constexpr CUarray_format formats[] = {CU_AD_FORMAT_FLOAT, CU_AD_FORMAT_HALF, CU_AD_FORMAT_UNSIGNED_INT8};
  const CUDA_ARRAY3D_DESCRIPTOR description{.Width = size_t(shape.size.x),
                                            .Height = size_t(shape.dimensions > 1 ? shape.size.y : 0),
                                            .Depth = size_t(shape.dimensions > 2 ? shape.size.z : 0),
                                            .Format = formats[int(shape.type)],
                                            .NumChannels = unsigned(shape.channels),
                                            .Flags = CUDA_ARRAY3D_SURFACE_LDST};
  check_memory_cap(context.info, shape.bytes(), context.allocated_bytes);
  context.check_allocation(context.api().cuArray3DCreate(own_array_.put(), &description), "cuArray3DCreate",
                           shape.bytes());
  counted_.emplace(context.allocated_bytes, shape.bytes());
  array_ = own_array_.get();
}

CudaTexture::CudaTexture(Context& context, const GraphicsTexture& texture)
    : context_(context),
      shape_(texture.shape),
      counted_(std::in_place, context.allocated_bytes, texture.shape.bytes()) {}

ArgumentCell CudaTexture::view(const std::optional<Sampler>& sampler) const {
  const std::scoped_lock lock(views_mutex_);
  for (const View& view : views_)
    if (view.sampler == sampler) return view.cell;
  std::list<View> added;
  create_object(added.emplace_back(context_, sampler));
  views_.splice(views_.end(), added);
  return views_.back().cell;
}

void CudaTexture::move_to(CUarray array) {
  if (array == array_) return;
  const std::scoped_lock lock(views_mutex_);
  array_ = array;
  for (View& view : views_) create_object(view);
}

void CudaTexture::create_object(View& view) const {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_ARRAY;
  resource.res.array.hArray = array_;
  if (!view.sampler) {
    context_.check(context_.api().cuSurfObjectCreate(view.surface.put(), &resource), "cuSurfObjectCreate");
    *view.cell = view.surface.get();
    return;
  }
  CUDA_TEXTURE_DESC sampling{};
  // The one row of an imported 1D texture must not blend with a border above it.
  for (int axis = 0; axis < 3; ++axis)
    sampling.addressMode[axis] =
        address_mode(axis < shape_.dimensions ? view.sampler->addressing[axis] : Addressing::clamp);
  sampling.filterMode = view.sampler->linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  sampling.flags = view.sampler->normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0;
  context_.check(context_.api().cuTexObjectCreate(view.texture.put(), &resource, &sampling, nullptr),
                 "cuTexObjectCreate");
  *view.cell = view.texture.get();
}

CUDA_MEMCPY3D CudaTexture::whole_copy(size_t bytes) const {
  check_texture_bytes(shape_, bytes);
  CUDA_MEMCPY3D copy{};
  copy.WidthInBytes = shape_.texel_bytes() * shape_.size.x;
  copy.Height = shape_.size.y;
  copy.Depth = shape_.size.z;
  return copy;
}

void CudaTexture::write_bytes(std::span<const std::byte> texels) {
  CUDA_MEMCPY3D copy = whole_copy(texels.size());
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = texels.data();
  copy.srcPitch = copy.WidthInBytes;
  copy.srcHeight = copy.Height;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array_;
  context_.check(context_.api().cuMemcpy3DAsync(&copy, context_.stream()), "cuMemcpy3DAsync");
  context_.finish();
}

void CudaTexture::read_bytes(std::span<std::byte> texels) const {
  CUDA_MEMCPY3D copy = whole_copy(texels.size());
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = array_;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = texels.data();
  copy.dstPitch = copy.WidthInBytes;
  copy.dstHeight = copy.Height;
  context_.check(context_.api().cuMemcpy3DAsync(&copy, context_.stream()), "cuMemcpy3DAsync");
  context_.finish();
}

}  // namespace raykiln::compute::cuda
