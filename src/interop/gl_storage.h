#pragma once

#include <memory>

#include "compute/device.h"

// A GL object with its memory, and the means to share it with a device or to copy to and from one. The two
// classes have the same members, so that Shared serves both. They leave GL's bindings and pixel-store state
// as they find them.
namespace raykiln::interop {

using GlName = unsigned;
using GlEnum = unsigned;

/// Gives the bound texture one level, no filter and clamped edges.
void set_plain_sampling(GlEnum target);

/// What Shared asks of the graphics API itself.
struct GlStorage {
  static constexpr const char* api_name = "OpenGL";

  static void finish();
  static std::string renderer_name();
};

/// Level 0 of a texture.
class TextureStorage : public GlStorage {
 public:
  using Resource = compute::Texture;
  using Shape = compute::TextureShape;

  /// A new texture, which it owns.
  static TextureStorage allocate(const compute::Device& device, const Shape& shape);
  /// The program's own texture. Throws unless it is one of that target, with storage of a known format.
  static TextureStorage adopt(GlEnum target, GlName name);
  /// A new one that a device would treat alike, but of a few texels.
  TextureStorage make_probe() const;

  GlName name() const { return name_; }
  const Shape& shape() const { return shape_; }
  size_t bytes() const { return shape_.bytes(); }
  /// Throws if the program has deleted it, or given it another size or format.
  void check_unchanged() const;

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes) const;

  /// Throws what is known to keep it from being shared.
  void check_shareable(const compute::Device& device) const;
  std::unique_ptr<compute::Imported<Resource>> import_to(compute::Device& device, bool writable) const {
    return device.import_texture({name_, shape_, writable});
  }
  std::unique_ptr<Resource> create_mirror(compute::Device& device) const {
    return device.create_texture(shape_);
  }

 private:
  TextureStorage() = default;
  TextureStorage(GlEnum target, const Shape& shape);

  GlEnum target_ = 0, internal_format_ = 0;
  GlName name_ = 0;
  Shape shape_;
  std::shared_ptr<void> owner_;  ///< Deletes it; null if it is adopted.
};

class BufferStorage : public GlStorage {
 public:
  using Resource = compute::Buffer;
  using Shape = size_t;  ///< Bytes.

  static BufferStorage allocate(const compute::Device& device, size_t bytes);
  static BufferStorage adopt(GlName name);
  BufferStorage make_probe() const { return BufferStorage(64); }

  GlName name() const { return name_; }
  size_t shape() const { return bytes_; }
  size_t bytes() const { return bytes_; }
  void check_unchanged() const;

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes) const;

  void check_shareable(const compute::Device&) const {}
  std::unique_ptr<compute::Imported<Resource>> import_to(compute::Device& device, bool) const {
    return device.import_buffer({name_, bytes_});
  }
  std::unique_ptr<Resource> create_mirror(compute::Device& device) const {
    return device.create_buffer(bytes_);
  }

 private:
  BufferStorage() = default;
  explicit BufferStorage(size_t bytes);

  GlName name_ = 0;
  size_t bytes_ = 0;
  bool is_read_only_to_host_ = false;  ///< Immutable storage that glBufferSubData cannot write.
  std::shared_ptr<void> owner_;
};

}  // namespace raykiln::interop
