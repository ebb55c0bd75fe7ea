#include "display/gl_storage.h"

namespace raykiln::display {
namespace {

GLenum texture_target(const compute::Device& device, int dimensions) {
  if (dimensions == 1 && device.info().backend != compute::Backend::cuda) return GL_TEXTURE_1D;
  return dimensions == 3 ? GL_TEXTURE_3D : GL_TEXTURE_2D;
}

void forget_gl_errors() {
  // A lost context reports an error for ever.
  for (int left = 16; left > 0 && glGetError() != GL_NO_ERROR;) --left;
}

void check_gl_allocation(std::string_view what, size_t bytes) {
  const GLenum status = glGetError();
  if (status == GL_OUT_OF_MEMORY)
    throw compute::OutOfMemory("OpenGL is out of memory: {} bytes were wanted for {}", bytes, what);
  if (status != GL_NO_ERROR)
    throw Error("OpenGL cannot make {} (error {:#x}); it may be too large", what, status);
}

}  // namespace

void set_plain_sampling(GLenum target) {
  // Only a complete texture can be shared, and by default that means one with mipmaps.
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(target, filter, GL_NEAREST);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
}

TextureStorage::TextureStorage(const compute::Device& device, const Shape& shape)
    : shape_(shape), target_(texture_target(device, shape.dimensions)) {
  const GLint stored = shape.channels == 1 ? GL_R32F : GL_RGBA32F;
  const ivec3 size = shape.size;
  forget_gl_errors();
  glBindTexture(target_, name());
  if (target_ == GL_TEXTURE_1D) glTexImage1D(target_, 0, stored, size.x, 0, format(), GL_FLOAT, nullptr);
  if (target_ == GL_TEXTURE_2D)
    glTexImage2D(target_, 0, stored, size.x, size.y, 0, format(), GL_FLOAT, nullptr);
  if (target_ == GL_TEXTURE_3D)
    glTexImage3D(target_, 0, stored, size.x, size.y, size.z, 0, format(), GL_FLOAT, nullptr);
  set_plain_sampling(target_);
  check_gl_allocation(fmt::format("a texture of {}x{}x{}", size.x, size.y, size.z), shape.bytes());
}

TextureStorage::Shape TextureStorage::tiny(Shape shape) {
  for (int axis = 0; axis < shape.dimensions; ++axis) shape.size[axis] = 4 - axis;
  return shape;
}

void TextureStorage::write(std::span<const std::byte> bytes) {
  const ivec3 size = shape_.size;
  glBindTexture(target_, name());
  if (target_ == GL_TEXTURE_1D) glTexSubImage1D(target_, 0, 0, size.x, format(), GL_FLOAT, bytes.data());
  if (target_ == GL_TEXTURE_2D)
    glTexSubImage2D(target_, 0, 0, 0, size.x, size.y, format(), GL_FLOAT, bytes.data());
  if (target_ == GL_TEXTURE_3D)
    glTexSubImage3D(target_, 0, 0, 0, 0, size.x, size.y, size.z, format(), GL_FLOAT, bytes.data());
}

void TextureStorage::read(std::span<std::byte> bytes) const {
  glBindTexture(target_, name());
  glGetTexImage(target_, 0, format(), GL_FLOAT, bytes.data());
}

std::unique_ptr<compute::Imported<compute::Texture>> TextureStorage::import_to(compute::Device& device,
                                                                               bool writable) const {
  return device.import_texture({name(), shape_, writable});
}

void TextureStorage::write_to(Resource& texture, std::span<const std::byte> bytes) {
  texture.write({reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)});
}

void TextureStorage::read_from(const Resource& texture, std::span<std::byte> bytes) {
  texture.read({reinterpret_cast<float*>(bytes.data()), bytes.size() / sizeof(float)});
}

// The copy target is used because nothing that draws depends on it.
BufferStorage::BufferStorage(const compute::Device&, size_t bytes) : bytes_(bytes) {
  forget_gl_errors();
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferData(GL_COPY_WRITE_BUFFER, std::max<size_t>(bytes, 16), nullptr, GL_DYNAMIC_COPY);
  check_gl_allocation("a buffer", bytes);
}

void BufferStorage::write(std::span<const std::byte> bytes) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferSubData(GL_COPY_WRITE_BUFFER, 0, bytes.size(), bytes.data());
}

void BufferStorage::read(std::span<std::byte> bytes) const {
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, bytes.size(), bytes.data());
}

std::unique_ptr<compute::Imported<compute::Buffer>> BufferStorage::import_to(compute::Device& device,
                                                                             bool) const {
  return device.import_buffer({name(), bytes_});
}

}  // namespace raykiln::display
