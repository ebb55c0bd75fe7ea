#include "interop/gl_storage.h"

#include <algorithm>

#include "interop/gl_state.h"

namespace raykiln::interop {
namespace {

using compute::ChannelType;

/// An internal format, and how a device holds it.
struct GlFormat {
  GLenum internal;
  int channels;
  ChannelType type;
  bool is_shareable = true;  ///< The others are converted by GL as they are copied.
};

constexpr GlFormat gl_formats[] = {{GL_RGBA32F, 4, ChannelType::float32},
                                   {GL_RGBA16F, 4, ChannelType::float16},
                                   {GL_RGBA8, 4, ChannelType::unorm8},
                                   {GL_R32F, 1, ChannelType::float32},
                                   // PoCL misreads images of one 16-bit channel.
                                   {GL_R16F, 1, ChannelType::float32, false},
                                   {GL_R8, 1, ChannelType::unorm8},
                                   {GL_RGBA, 4, ChannelType::unorm8},
                                   {GL_RED, 1, ChannelType::unorm8},
                                   {GL_RGB32F, 4, ChannelType::float32, false},
                                   {GL_RG32F, 4, ChannelType::float32, false},
                                   {GL_RGB16F, 4, ChannelType::float16, false},
                                   {GL_RG16F, 4, ChannelType::float16, false},
                                   {GL_RGB8, 4, ChannelType::unorm8, false},
                                   {GL_RGB, 4, ChannelType::unorm8, false},
                                   {GL_RG8, 4, ChannelType::unorm8, false},
                                   {GL_SRGB8, 4, ChannelType::unorm8, false},
                                   {GL_SRGB8_ALPHA8, 4, ChannelType::unorm8, false}};

const GlFormat& format_named(GLenum internal) {
  for (const GlFormat& format : gl_formats)
    if (format.internal == internal) return format;
  throw Error(
      "a GL texture of internal format {:#x} cannot be used: take one of 8-bit unsigned normalized, 16-bit "
      "float or 32-bit float channels, such as GL_RGBA8 or GL_RGBA32F",
      internal);
}

GLenum internal_format_for(const compute::TextureShape& shape) {
  for (const GlFormat& format : gl_formats)
    if (format.channels == shape.channels && format.type == shape.type) return format.internal;
  throw Error("a texture cannot have {} channels", shape.channels);
}

GLenum pixel_format(const compute::TextureShape& shape) { return shape.channels == 1 ? GL_RED : GL_RGBA; }

GLenum pixel_type(const compute::TextureShape& shape) {
  return std::array{GL_FLOAT, GL_HALF_FLOAT, GL_UNSIGNED_BYTE}[int(shape.type)];
}

/// It clears GL's error flags, so it is not for a context that is another program's.
template <class Allocate>
auto checked_allocation(std::string_view what, size_t bytes, const Allocate& allocate) {
  // A lost context reports an error for ever.
  for (int left = 16; left > 0 && gl().GetError() != GL_NO_ERROR;) --left;
  auto storage = allocate();
  const GLenum status = gl().GetError();
  if (status == GL_OUT_OF_MEMORY)
    throw compute::OutOfMemory("OpenGL is out of memory: {} bytes were wanted for {}", bytes, what);
  if (status != GL_NO_ERROR)
    throw Error("OpenGL cannot make {} (error {:#x}); it may be too large", what, status);
  return storage;
}

/// The copy target is used because nothing that draws depends on it.
ScopedBufferBinding bind_for_copying(GLuint name) {
  return {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER, name};
}

GLint buffer_parameter(GLenum name) {
  GLint value = 0;
  gl().GetBufferParameteriv(GL_COPY_WRITE_BUFFER, name, &value);
  return value;
}

int gl_version() { return 10 * gl().integer(GL_MAJOR_VERSION) + gl().integer(GL_MINOR_VERSION); }

}  // namespace

void GlStorage::finish() { gl().Finish(); }

std::string GlStorage::renderer_name() { return reinterpret_cast<const char*>(gl().GetString(GL_RENDERER)); }

void set_plain_sampling(GlEnum target) {
  // Only a complete texture can be shared, and by default that means one with mipmaps.
  gl().TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    gl().TexParameteri(target, filter, GL_NEAREST);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    gl().TexParameteri(target, axis, GL_CLAMP_TO_EDGE);
}

TextureStorage::TextureStorage(GlEnum target, const Shape& shape)
    : target_(target), internal_format_(internal_format_for(shape)), shape_(shape) {
  gl().GenTextures(1, &name_);
  owner_ = {nullptr, [name = name_, destroy = gl().DeleteTextures](void*) { destroy(1, &name); }};
  const ScopedTextureBinding binding(target, name_);
  const ScopedTightPixels pixels;
  const ivec3 size = shape.size;
  const GLenum format = pixel_format(shape), type = pixel_type(shape);
  if (target == GL_TEXTURE_1D) gl().TexImage1D(target, 0, internal_format_, size.x, 0, format, type, nullptr);
  if (target == GL_TEXTURE_2D)
    gl().TexImage2D(target, 0, internal_format_, size.x, size.y, 0, format, type, nullptr);
  if (target == GL_TEXTURE_3D)
    gl().TexImage3D(target, 0, internal_format_, size.x, size.y, size.z, 0, format, type, nullptr);
  set_plain_sampling(target);
}

TextureStorage TextureStorage::allocate(const compute::Device& device, const Shape& shape) {
  const bool is_1d = shape.dimensions == 1 && device.info().backend != compute::Backend::cuda;
  const GLenum target = is_1d ? GL_TEXTURE_1D : shape.dimensions == 3 ? GL_TEXTURE_3D : GL_TEXTURE_2D;
  return checked_allocation(fmt::format("a texture of {}x{}x{}", shape.size.x, shape.size.y, shape.size.z),
                            shape.bytes(), [&] { return TextureStorage(target, shape); });
}

TextureStorage TextureStorage::adopt(GlEnum target, GlName name) {
  const int dimensions = target == GL_TEXTURE_1D   ? 1
                         : target == GL_TEXTURE_2D ? 2
                         : target == GL_TEXTURE_3D ? 3
                                                   : 0;
  if (dimensions == 0)
    throw Error("the target {:#x} is not GL_TEXTURE_1D, GL_TEXTURE_2D or GL_TEXTURE_3D", target);
  if (!gl().IsTexture(name)) throw Error("{} is not the name of a GL texture", name);
  const ScopedTextureBinding binding(target, name);
  if (binding.bound() != name) {
    gl().GetError();  // The one that binding has just caused.
    throw Error("GL texture {} is not a GL_TEXTURE_{}D", name, dimensions);
  }
  const auto level_parameter = [&](GLenum parameter) {
    GLint value = 0;
    gl().GetTexLevelParameteriv(target, 0, parameter, &value);
    return value;
  };
  const ivec3 size(level_parameter(GL_TEXTURE_WIDTH), level_parameter(GL_TEXTURE_HEIGHT),
                   level_parameter(GL_TEXTURE_DEPTH));
  if (size.x == 0 || size.y == 0 || size.z == 0) throw Error("GL texture {} has no storage at level 0", name);
  const GlFormat& format = format_named(level_parameter(GL_TEXTURE_INTERNAL_FORMAT));
  TextureStorage storage;
  storage.target_ = target;
  storage.internal_format_ = format.internal;
  storage.name_ = name;
  storage.shape_ = {dimensions, size, format.channels, format.type};
  return storage;
}

TextureStorage TextureStorage::make_probe() const {
  Shape tiny = shape_;
  for (int axis = 0; axis < tiny.dimensions; ++axis) tiny.size[axis] = 4 - axis;
  return {target_, tiny};
}

void TextureStorage::check_unchanged() const {
  const TextureStorage now = adopt(target_, name_);
  if (now.shape_.size != shape_.size || now.internal_format_ != internal_format_)
    throw Error("GL texture {} has been given another size or format since it was shared", name_);
}

void TextureStorage::check_shareable(const compute::Device& device) const {
  if (!format_named(internal_format_).is_shareable)
    throw Error("only RGBA32F, RGBA16F, RGBA8, R32F and R8 are shared");
  if (target_ == GL_TEXTURE_1D && device.info().backend == compute::Backend::cuda)
    throw Error("CUDA cannot share a GL_TEXTURE_1D, but it can a GL_TEXTURE_2D of one row");
}

void TextureStorage::write(std::span<const std::byte> bytes) {
  const ScopedTextureBinding binding(target_, name_);
  const ScopedTightPixels pixels;
  const ivec3 size = shape_.size;
  const GLenum format = pixel_format(shape_), type = pixel_type(shape_);
  if (target_ == GL_TEXTURE_1D) gl().TexSubImage1D(target_, 0, 0, size.x, format, type, bytes.data());
  if (target_ == GL_TEXTURE_2D)
    gl().TexSubImage2D(target_, 0, 0, 0, size.x, size.y, format, type, bytes.data());
  if (target_ == GL_TEXTURE_3D)
    gl().TexSubImage3D(target_, 0, 0, 0, 0, size.x, size.y, size.z, format, type, bytes.data());
}

void TextureStorage::read(std::span<std::byte> bytes) const {
  const ScopedTextureBinding binding(target_, name_);
  const ScopedTightPixels pixels;
  gl().GetTexImage(target_, 0, pixel_format(shape_), pixel_type(shape_), bytes.data());
}

BufferStorage::BufferStorage(size_t bytes) : bytes_(bytes) {
  gl().GenBuffers(1, &name_);
  owner_ = {nullptr, [name = name_, destroy = gl().DeleteBuffers](void*) { destroy(1, &name); }};
  const auto binding = bind_for_copying(name_);
  gl().BufferData(GL_COPY_WRITE_BUFFER, std::max<size_t>(bytes, 16), nullptr, GL_DYNAMIC_COPY);
}

BufferStorage BufferStorage::allocate(const compute::Device&, size_t bytes) {
  return checked_allocation("a buffer", bytes, [&] { return BufferStorage(bytes); });
}

BufferStorage BufferStorage::adopt(GlName name) {
  if (!gl().IsBuffer(name)) throw Error("{} is not the name of a GL buffer", name);
  const auto binding = bind_for_copying(name);
  const int version = gl_version();
  GLint64 bytes = buffer_parameter(GL_BUFFER_SIZE);
  if (version >= 32) gl().GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &bytes);
  if (bytes <= 0) throw Error("GL buffer {} has no storage", name);
  if (buffer_parameter(GL_BUFFER_MAPPED)) throw Error("GL buffer {} is mapped by OpenGL", name);
  BufferStorage storage;
  storage.name_ = name;
  storage.bytes_ = bytes;
  storage.is_read_only_to_host_ = version >= 44 && buffer_parameter(GL_BUFFER_IMMUTABLE_STORAGE) &&
                                  !(buffer_parameter(GL_BUFFER_STORAGE_FLAGS) & GL_DYNAMIC_STORAGE_BIT);
  return storage;
}

void BufferStorage::check_unchanged() const {
  if (adopt(name_).bytes_ != bytes_)
    throw Error("GL buffer {} has been given another size since it was shared", name_);
}

void BufferStorage::write(std::span<const std::byte> bytes) {
  const auto binding = bind_for_copying(name_);
  if (!is_read_only_to_host_) return gl().BufferSubData(GL_COPY_WRITE_BUFFER, 0, bytes.size(), bytes.data());
  BufferStorage staging(bytes.size());
  staging.write(bytes);
  const ScopedBufferBinding source(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, staging.name_);
  gl().CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, bytes.size());
}

void BufferStorage::read(std::span<std::byte> bytes) const {
  const auto binding = bind_for_copying(name_);
  gl().GetBufferSubData(GL_COPY_WRITE_BUFFER, 0, bytes.size(), bytes.data());
}

}  // namespace raykiln::interop
