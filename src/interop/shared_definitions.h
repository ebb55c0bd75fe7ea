#pragma once

// The members of Shared, for the one source of each graphics API that instantiates it.

#include <algorithm>

#include "interop/shared.h"

namespace raykiln::interop {

inline void write_whole(compute::Texture& texture, std::span<const std::byte> bytes) {
  texture.write_bytes(bytes);
}
inline void write_whole(compute::Buffer& buffer, std::span<const std::byte> bytes) {
  buffer.write_bytes(bytes, 0);
}
inline void read_whole(const compute::Texture& texture, std::span<std::byte> bytes) {
  texture.read_bytes(bytes);
}
inline void read_whole(const compute::Buffer& buffer, std::span<std::byte> bytes) {
  buffer.read_bytes(bytes, 0);
}

template <class Storage>
auto import_finished(const Storage& storage, compute::Device& device, KernelUse use) {
  storage.finish();  // The graphics API may not have made the object yet.
  return storage.import_to(device, use == KernelUse::read_write);
}

template <class Storage, class Resource>
compute::ScopedMap<Resource> acquire_after_graphics(const Storage& storage,
                                                    compute::Imported<Resource>& imported) {
  if (imported.needs_graphics_finish()) storage.finish();
  return imported.acquire();
}

/// Drivers are known to accept an object and then not share it, so values are sent each way in a tiny one.
template <class Storage>
void prove_sharing(compute::Device& device, const Storage& like, KernelUse use) {
  Storage probe = like.make_probe();
  std::vector<std::byte> sent(probe.bytes()), received(sent.size());
  // These bytes make normal numbers in every format, which no driver alters.
  for (size_t i = 0; i < sent.size(); ++i) sent[i] = std::byte(0x10 + i % 0x59);
  probe.write(sent);
  const auto imported = import_finished(probe, device, use);
  {
    const auto mapped = acquire_after_graphics(probe, *imported);
    read_whole(*mapped, received);
    if (received != sent) throw Error("the device does not see what {} wrote", Storage::api_name);
    if (use == KernelUse::read) return;
    std::reverse(sent.begin(), sent.end());
    write_whole(*mapped, sent);
  }
  device.finish();
  probe.read(received);
  if (received != sent) throw Error("{} does not see what the device wrote", Storage::api_name);
}

template <class Storage>
Shared<Storage>::Shared(compute::Device& device, Storage storage, KernelUse use)
    : device_(device), storage_(std::move(storage)), use_(use) {
  try {
    storage_.check_shareable(device);
    prove_sharing(device, storage_, use);
    imported_ = import_finished(storage_, device, use);
  } catch (const compute::DeviceFault&) {
    throw;
  } catch (const Error& error) {
    copy_reason_ = error.what();
    if (device.info().is_gpu)
      copy_reason_ += fmt::format("; the window is drawn by {}", storage_.renderer_name());
    mirror_ = storage_.create_mirror(device);
  }
}

template <class Storage>
auto Shared<Storage>::map_resource() -> Resource& {
  check_not_acquired();
  if (imported_) {
    driver_map_ = acquire_after_graphics(storage_, *imported_);
  } else if (newer_ == Newer::graphics) {
    std::vector<std::byte> contents(storage_.bytes());
    storage_.read(contents);
    write_whole(*mirror_, contents);
    newer_ = Newer::neither;
  }
  is_acquired_ = true;
  return imported_ ? **driver_map_ : *mirror_;
}

template <class Storage>
void Shared<Storage>::unmap_resource() noexcept {
  driver_map_.reset();
  is_acquired_ = false;
  if (mirror_ && use_ == KernelUse::read_write) newer_ = Newer::device;
}

template <class Storage>
auto Shared<Storage>::for_drawing() -> Name {
  check_not_acquired();
  if (newer_ == Newer::device) {
    staging_.resize(storage_.bytes());
    read_whole(*mirror_, staging_);
    storage_.write(staging_);
    newer_ = Newer::neither;
  }
  return storage_.name();
}

template <class Storage>
auto Shared<Storage>::for_changing() -> Name {
  const Name name = for_drawing();
  await_device();
  newer_ = Newer::graphics;
  return name;
}

template <class Storage>
void Shared<Storage>::write(std::span<const std::byte> bytes) {
  check_not_acquired();
  check_size(bytes.size());
  await_device();
  storage_.write(bytes);
  newer_ = Newer::graphics;
}

template <class Storage>
void Shared<Storage>::read(std::span<std::byte> bytes) {
  check_size(bytes.size());
  for_drawing();
  await_device();
  storage_.read(bytes);
}

template <class Storage>
void Shared<Storage>::await_device() {
  // Drawing is ordered after the device's work, but the graphics API may copy from and to the host at once.
  if (imported_) device_.finish();
}

template <class Storage>
void Shared<Storage>::check_not_acquired() const {
  if (is_acquired_)
    throw Error("an object that is shared with {} was used while the device had it", Storage::api_name);
}

template <class Storage>
void Shared<Storage>::check_size(size_t bytes) const {
  if (bytes != storage_.bytes())
    throw Error("a shared object holds {} bytes, not {}", storage_.bytes(), bytes);
}

}  // namespace raykiln::interop
