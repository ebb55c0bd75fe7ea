#pragma once

#include <optional>

#include "compute/device.h"

namespace raykiln::interop {

enum class KernelUse { read, read_write };

/// A texture or buffer of a graphics API that kernels use too: the same memory where the drivers allow, and
/// otherwise a mirror on the device, copied when the other side needs it. gl_storage.h shows what a Storage
/// has.
template <class Storage>
class Shared final : public compute::InteropResource<typename Storage::Resource> {
 public:
  using Resource = typename Storage::Resource;
  using Shape = typename Storage::Shape;
  using Name = decltype(std::declval<Storage>().name());

  /// The contents are undefined. To resize, make a new one.
  Shared(compute::Device& device, const Shape& shape,
         KernelUse use = KernelUse::read_write) requires requires {
    Storage::allocate(device, shape);
  } : Shared(device, Storage::allocate(device, shape), use) {
  }
  /// Shares an object that has been filled already.
  Shared(compute::Device& device, Storage storage, KernelUse use);

  const Storage& storage() const { return storage_; }
  Shape shape() const { return storage_.shape(); }
  bool is_shared() const { return imported_ != nullptr; }
  /// "shared" or "copy".
  const char* interop() const { return is_shared() ? "shared" : "copy"; }
  /// Empty if it is shared.
  const std::string& copy_reason() const { return copy_reason_; }

  // These are for when it is not acquired. They wait for the device, except to draw what is shared.

  /// The object's name, holding all that kernels wrote.
  Name for_drawing();
  /// The same, for calls that change the contents before the next `acquire`.
  Name for_changing();
  /// Says that the graphics API may have changed the contents since `for_drawing`, with calls that the driver
  /// orders.
  void note_change() { newer_ = Newer::graphics; }
  /// Replaces all of it, or reads all of it, through the graphics API.
  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes);

 private:
  enum class Newer { neither, graphics, device };

  Resource& map_resource() override;
  void unmap_resource() noexcept override;
  void await_device();
  void check_not_acquired() const;
  void check_size(size_t bytes) const;

  compute::Device& device_;
  Storage storage_;
  KernelUse use_;
  bool is_acquired_ = false;

  std::unique_ptr<compute::Imported<Resource>> imported_;
  std::optional<compute::ScopedMap<Resource>> driver_map_;

  std::string copy_reason_;
  std::unique_ptr<Resource> mirror_;
  Newer newer_ = Newer::neither;
  std::vector<std::byte> staging_;
};

}  // namespace raykiln::interop
