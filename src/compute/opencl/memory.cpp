#include "compute/opencl/memory.h"

namespace raykiln::compute::opencl {
namespace {

constexpr std::array<size_t, 3> image_origin{};

std::array<size_t, 3> image_region(const TextureShape& shape) {
  return {size_t(shape.size.x), size_t(shape.size.y), size_t(shape.size.z)};
}

/// GPU drivers allocate at first use, where a failure could no longer be told from any other.
OwnedMemory made_resident(const Context& context, OwnedMemory memory, size_t bytes) {
  cl_mem handle = memory.get();
  if (!context.info.is_gpu) return memory;
  const cl_int status = clEnqueueMigrateMemObjects(
      context.queue.get(), 1, &handle, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
  // The memory may be released, or this thread end, before the queue runs; NVIDIA's driver may not bear that.
  clFinish(context.queue.get());
  // A driver that will not migrate has only lost us the early answer.
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES)
    context.check_allocation(status, "clEnqueueMigrateMemObjects", bytes);
  return memory;
}

OwnedMemory allocate_buffer(const Context& context, size_t bytes) {
  check_memory_cap(context.info, bytes, context.allocated_bytes);
  cl_int status = CL_SUCCESS;
  OwnedMemory memory(clCreateBuffer(context.context.get(), CL_MEM_READ_WRITE, std::max<size_t>(bytes, 16),
                                    nullptr, &status));
  context.check_allocation(status, "clCreateBuffer", bytes);
  return made_resident(context, std::move(memory), bytes);
}

ivec3 largest_image(cl_device_id device, int dimensions) {
  const auto limit = [&](cl_device_info property) { return device_property<size_t>(device, property); };
  if (dimensions == 3)
    return {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  return {limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), dimensions == 2 ? limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT) : 1, 1};
}

OwnedMemory allocate_image(const Context& context, const TextureShape& shape) {
  check_texture_shape(shape, largest_image(context.device, shape.dimensions));
  check_memory_cap(context.info, shape.bytes(), context.allocated_bytes);
  if (shape.bytes() > context.info.memory_bytes)
    throw out_of_memory(context.info, shape.bytes(), context.allocated_bytes, "clCreateImage");
  constexpr cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                          CL_MEM_OBJECT_IMAGE3D};
  constexpr cl_channel_type channel_types[] = {CL_FLOAT, CL_HALF_FLOAT, CL_UNORM_INT8};
  const cl_image_format format{cl_channel_order(shape.channels == 1 ? CL_R : CL_RGBA),
                               channel_types[int(shape.type)]};
  cl_image_desc description{};
  description.image_type = types[shape.dimensions - 1];
  description.image_width = shape.size.x;
  description.image_height = shape.size.y;
  description.image_depth = shape.size.z;
  cl_int status = CL_SUCCESS;
  OwnedMemory memory(
      clCreateImage(context.context.get(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status));
  context.check_allocation(status, "clCreateImage", shape.bytes());
  return memory;
}

}  // namespace

ClBuffer::ClBuffer(Context& context, size_t bytes)
    : MemoryObject(context, allocate_buffer(context, bytes), bytes), bytes_(bytes) {}

void ClBuffer::write_bytes(std::span<const std::byte> source, size_t offset) {
  check_buffer_range(*this, offset, source.size());
  if (source.empty()) return;
  context().check_wait(clEnqueueWriteBuffer(queue(), handle(), CL_TRUE, offset, source.size(), source.data(),
                                            0, nullptr, nullptr),
                       "clEnqueueWriteBuffer");
}

void ClBuffer::read_bytes(std::span<std::byte> target, size_t offset) const {
  check_buffer_range(*this, offset, target.size());
  if (target.empty()) return;
  context().check_wait(clEnqueueReadBuffer(queue(), handle(), CL_TRUE, offset, target.size(), target.data(),
                                           0, nullptr, nullptr),
                       "clEnqueueReadBuffer");
}

std::unique_ptr<Buffer> ClBuffer::part(size_t offset, size_t bytes) {
  const cl_buffer_region region{offset, std::max<size_t>(bytes, 1)};
  check_buffer_range(*this, offset, region.size);
  cl_int status = CL_SUCCESS;
  OwnedMemory memory(clCreateSubBuffer(handle(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  check(status, "clCreateSubBuffer");
  return std::make_unique<ClBuffer>(context_, std::move(memory), bytes);
}

void ClBuffer::clear() {
  if (bytes_ == 0) return;
  const cl_uint zero = 0;
  context().check_wait(clEnqueueFillBuffer(queue(), handle(), &zero, bytes_ % sizeof(zero) ? 1 : sizeof(zero),
                                           0, bytes_, 0, nullptr, nullptr),
                       "clEnqueueFillBuffer");
}

void* ClBuffer::begin_mapping(Access access) {
  if (bytes_ == 0) return nullptr;
  const cl_map_flags flags = access == Access::read    ? CL_MAP_READ
                             : access == Access::write ? CL_MAP_WRITE_INVALIDATE_REGION
                                                       : CL_MAP_READ | CL_MAP_WRITE;
  cl_int status = CL_SUCCESS;
  void* memory =
      clEnqueueMapBuffer(queue(), handle(), CL_TRUE, flags, 0, bytes_, 0, nullptr, nullptr, &status);
  context().check_wait(status, "clEnqueueMapBuffer");
  return memory;
}

void ClBuffer::end_mapping(void* memory, Access) noexcept {
  if (memory) clEnqueueUnmapMemObject(queue(), handle(), memory, 0, nullptr, nullptr);
}

ClTexture::ClTexture(Context& context, const TextureShape& shape)
    : MemoryObject(context, allocate_image(context, shape), shape.bytes()), shape_(shape) {}

void ClTexture::write_bytes(std::span<const std::byte> texels) {
  check_texture_bytes(shape_, texels.size());
  context().check_wait(
      clEnqueueWriteImage(queue(), handle(), CL_TRUE, image_origin.data(), image_region(shape_).data(), 0, 0,
                          texels.data(), 0, nullptr, nullptr),
      "clEnqueueWriteImage");
}

void ClTexture::read_bytes(std::span<std::byte> texels) const {
  check_texture_bytes(shape_, texels.size());
  context().check_wait(
      clEnqueueReadImage(queue(), handle(), CL_TRUE, image_origin.data(), image_region(shape_).data(), 0, 0,
                         texels.data(), 0, nullptr, nullptr),
      "clEnqueueReadImage");
}

}  // namespace raykiln::compute::opencl
