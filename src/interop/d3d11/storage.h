#pragma once

#include <memory>

#include "compute/device.h"
#include "interop/shared.h"

struct ID3D11Buffer;
struct ID3D11Resource;

// A Direct3D 11 resource, and the means to share it with a device or to copy to and from one through a
// staging resource. They use the immediate context, and change none of its bindings.
namespace raykiln::interop::d3d11 {

/// Subresource 0 of a buffer or a texture, to which it holds a reference.
class Storage {
 public:
  static constexpr const char* api_name = "Direct3D";

  ID3D11Resource* name() const;
  size_t bytes() const;
  bool is_immutable() const;

  void finish() const;
  std::string renderer_name() const;
  /// A resource cannot be resized, and lives while it is referred to.
  void check_unchanged() const {}

  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes) const;

 protected:
  struct State;

  explicit Storage(ID3D11Resource* resource);
  Storage like_it_but_tiny() const;
  uint64_t handle() const { return reinterpret_cast<uint64_t>(name()); }
  void check_usage() const;

  std::shared_ptr<State> state_;
};

class TextureStorage : public Storage {
 public:
  using Resource = compute::Texture;
  using Shape = compute::TextureShape;

  /// Throws unless it is a texture of a known format.
  static TextureStorage adopt(ID3D11Resource* texture);
  TextureStorage make_probe() const { return {like_it_but_tiny()}; }

  Shape shape() const;

  void check_shareable(const compute::Device& device) const;
  std::unique_ptr<compute::Imported<Resource>> import_to(compute::Device& device, bool writable) const {
    return device.import_texture({handle(), shape(), writable, compute::GraphicsApi::d3d11});
  }
  std::unique_ptr<Resource> create_mirror(compute::Device& device) const {
    return device.create_texture(shape());
  }

 private:
  TextureStorage(Storage storage) : Storage(std::move(storage)) {}
  using Storage::Storage;
};

class BufferStorage : public Storage {
 public:
  using Resource = compute::Buffer;
  using Shape = size_t;  ///< Bytes.

  static BufferStorage adopt(ID3D11Buffer* buffer);
  BufferStorage make_probe() const { return {like_it_but_tiny()}; }

  size_t shape() const { return bytes(); }
  /// Leaves the rest as it is.
  void write_range(size_t offset, std::span<const std::byte> part);

  void check_shareable(const compute::Device&) const { check_usage(); }
  std::unique_ptr<compute::Imported<Resource>> import_to(compute::Device& device, bool) const {
    return device.import_buffer({handle(), bytes(), compute::GraphicsApi::d3d11});
  }
  std::unique_ptr<Resource> create_mirror(compute::Device& device) const {
    return device.create_buffer(bytes());
  }

 private:
  BufferStorage(Storage storage) : Storage(std::move(storage)) {}
  using Storage::Storage;
};

}  // namespace raykiln::interop::d3d11
