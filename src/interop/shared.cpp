#include "interop/shared.h"

#include <algorithm>

#include "interop/gl_functions.h"

namespace raykiln::interop {
namespace {

template <class Storage>
auto import_finished(const Storage& storage, compute::Device& device, KernelUse use) {
  gl().Finish();  // GL may not have made the object yet.
  return storage.import_to(device, use == KernelUse::read_write);
}

template <class Resource>
compute::ScopedMap<Resource> acquire_after_gl(compute::Imported<Resource>& imported) {
  if (imported.needs_graphics_finish()) gl().Finish();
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
    const auto mapped = acquire_after_gl(*imported);
    Storage::read_from(*mapped, received);
    if (received != sent) throw Error("the device does not see what OpenGL wrote");
    if (use == KernelUse::read) return;
    std::reverse(sent.begin(), sent.end());
    Storage::write_to(*mapped, sent);
  }
  device.finish();
  probe.read(received);
  if (received != sent) throw Error("OpenGL does not see what the device wrote");
}

}  // namespace

template <class Storage>
Shared<Storage>::Shared(compute::Device& device, const Shape& shape, KernelUse use)
    : Shared(device, Storage::allocate(device, shape), use) {}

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
      copy_reason_ += fmt::format("; the window is drawn by {}",
                                  reinterpret_cast<const char*>(gl().GetString(GL_RENDERER)));
    mirror_ = storage_.create_mirror(device);
  }
}

template <class Storage>
auto Shared<Storage>::map_resource() -> Resource& {
  check_not_acquired();
  if (imported_) {
    driver_map_ = acquire_after_gl(*imported_);
  } else if (newer_ == Newer::gl) {
    std::vector<std::byte> contents(storage_.bytes());
    storage_.read(contents);
    Storage::write_to(*mirror_, contents);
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
GlName Shared<Storage>::for_drawing() {
  check_not_acquired();
  if (newer_ == Newer::device) {
    staging_.resize(storage_.bytes());
    Storage::read_from(*mirror_, staging_);
    storage_.write(staging_);
    newer_ = Newer::neither;
  }
  return storage_.name();
}

template <class Storage>
GlName Shared<Storage>::for_changing() {
  const GlName name = for_drawing();
  await_device();
  newer_ = Newer::gl;
  return name;
}

template <class Storage>
void Shared<Storage>::write(std::span<const std::byte> bytes) {
  check_not_acquired();
  check_size(bytes.size());
  await_device();
  storage_.write(bytes);
  newer_ = Newer::gl;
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
  // Drawing is ordered after the device's work, but GL may copy from and to the host at once.
  if (imported_) device_.finish();
}

template <class Storage>
void Shared<Storage>::check_not_acquired() const {
  if (is_acquired_) throw Error("a shared GL object was used while the device had it");
}

template <class Storage>
void Shared<Storage>::check_size(size_t bytes) const {
  if (bytes != storage_.bytes())
    throw Error("a shared GL object holds {} bytes, not {}", storage_.bytes(), bytes);
}

template class Shared<TextureStorage>;
template class Shared<BufferStorage>;

}  // namespace raykiln::interop
