#pragma once

#include <string>
#include <vector>

#include "compute/device.h"
#include "display/gl_objects.h"

namespace raykiln::display {

/// Gives the bound texture one level, no filter and clamped edges.
void set_plain_sampling(GLenum target);

// A GL object with its memory, and the means to share it with a device or to copy to and from one. The two
// classes have the same members, so that Shared serves both.

class TextureStorage {
 public:
  using Resource = compute::Texture;
  using Shape = compute::TextureShape;

  TextureStorage(const compute::Device& device, const Shape& shape);

  GLuint name() const { return texture_.name(); }
  const Shape& shape() const { return shape_; }
  /// One that a device would treat alike, but of a few texels.
  static Shape tiny(Shape shape);
  size_t bytes() const { return shape_.bytes(); }

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes) const;

  std::unique_ptr<compute::Imported<Resource>> import_to(compute::Device& device, bool writable) const;
  std::unique_ptr<Resource> create_twin(compute::Device& device) const {
    return device.create_texture(shape_);
  }
  static void write_to(Resource& texture, std::span<const std::byte> bytes);
  static void read_from(const Resource& texture, std::span<std::byte> bytes);

 private:
  GLenum format() const { return shape_.channels == 1 ? GL_RED : GL_RGBA; }

  GlTexture texture_;
  Shape shape_;
  GLenum target_;
};

class BufferStorage {
 public:
  using Resource = compute::Buffer;
  using Shape = size_t;  ///< Bytes.

  BufferStorage(const compute::Device& device, size_t bytes);

  GLuint name() const { return buffer_.name(); }
  size_t shape() const { return bytes_; }
  static size_t tiny(size_t) { return 64; }
  size_t bytes() const { return bytes_; }

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes) const;

  std::unique_ptr<compute::Imported<Resource>> import_to(compute::Device& device, bool writable) const;
  std::unique_ptr<Resource> create_twin(compute::Device& device) const {
    return device.create_buffer(bytes_);
  }
  static void write_to(Resource& buffer, std::span<const std::byte> bytes) { buffer.write_bytes(bytes, 0); }
  static void read_from(const Resource& buffer, std::span<std::byte> bytes) { buffer.read_bytes(bytes, 0); }

 private:
  GlBuffer buffer_;
  size_t bytes_;
};

}  // namespace raykiln::display
