#include "display/shared.h"

#include <algorithm>
#include <numeric>

namespace raykiln::display {
namespace {

template <class Storage>
auto import_finished(const Storage& storage, compute::Device& device, KernelUse use) {
  glFinish();  // GL may not have made the object yet.
  return storage.import_to(device, use == KernelUse::read_write);
}

template <class Resource>
compute::Loan<Resource> acquire_after_gl(compute::Imported<Resource>& imported) {
  if (imported.needs_graphics_finish()) glFinish();
  return imported.acquire();
}

/// Drivers are known to accept an object and then not share it, so values are sent each way in a tiny one.
template <class Storage>
void prove_sharing(compute::Device& device, const typename Storage::Shape& like, KernelUse use) {
  Storage probe(device, Storage::tiny(like));
  std::vector<float> sent(probe.bytes() / sizeof(float)), received(sent.size());
  std::iota(sent.begin(), sent.end(), 0.5f);
  probe.write(std::as_bytes(std::span(sent)));
  const auto imported = import_finished(probe, device, use);
  {
    const auto loan = acquire_after_gl(*imported);
    Storage::read_from(*loan, std::as_writable_bytes(std::span(received)));
    if (received != sent) throw Error("the device does not see what OpenGL wrote");
    if (use == KernelUse::read) return;
    std::reverse(sent.begin(), sent.end());
    Storage::write_to(*loan, std::as_bytes(std::span(sent)));
  }
  device.finish();
  probe.read(std::as_writable_bytes(std::span(received)));
  if (received != sent) throw Error("OpenGL does not see what the device wrote");
}

}  // namespace

template <class Storage>
Shared<Storage>::Shared(compute::Device& device, const Shape& shape, KernelUse use)
    : device_(device), storage_(device, shape), use_(use) {
  try {
    prove_sharing<Storage>(device, shape, use);
    imported_ = import_finished(storage_, device, use);
  } catch (const compute::DeviceFault&) {
    throw;
  } catch (const Error& error) {
    copy_reason_ = error.what();
    if (device.info().is_gpu)
      copy_reason_ +=
          fmt::format("; the window is drawn by {}", reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    twin_ = storage_.create_twin(device);
  }
}

template <class Storage>
auto Shared<Storage>::begin_loan() -> Resource& {
  check_not_on_loan();
  if (imported_) {
    driver_loan_ = acquire_after_gl(*imported_);
  } else if (newer_ == Newer::gl) {
    std::vector<std::byte> contents(storage_.bytes());
    storage_.read(contents);
    Storage::write_to(*twin_, contents);
    newer_ = Newer::neither;
  }
  is_on_loan_ = true;
  return imported_ ? **driver_loan_ : *twin_;
}

template <class Storage>
void Shared<Storage>::end_loan() noexcept {
  driver_loan_.reset();
  is_on_loan_ = false;
  if (twin_ && use_ == KernelUse::read_write) newer_ = Newer::device;
}

template <class Storage>
GLuint Shared<Storage>::for_drawing() {
  check_not_on_loan();
  if (newer_ == Newer::device) {
    staging_.resize(storage_.bytes());
    Storage::read_from(*twin_, staging_);
    storage_.write(staging_);
    newer_ = Newer::neither;
  }
  return storage_.name();
}

template <class Storage>
GLuint Shared<Storage>::for_changing() {
  const GLuint name = for_drawing();
  await_device();
  newer_ = Newer::gl;
  return name;
}

template <class Storage>
void Shared<Storage>::write(std::span<const std::byte> bytes) {
  check_not_on_loan();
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
void Shared<Storage>::check_not_on_loan() const {
  if (is_on_loan_) throw Error("a shared GL object was used while the device had it");
}

template <class Storage>
void Shared<Storage>::check_size(size_t bytes) const {
  if (bytes != storage_.bytes())
    throw Error("a shared GL object holds {} bytes, not {}", storage_.bytes(), bytes);
}

template class Shared<TextureStorage>;
template class Shared<BufferStorage>;

compute::TextureFactory shared_texture_factory(compute::Device& device) {
  return [&device](const compute::TextureShape& shape, std::span<const float> values) {
    auto texture = std::make_unique<SharedTexture>(device, shape, KernelUse::read);
    texture->write(std::as_bytes(values));
    return texture;
  };
}

}  // namespace raykiln::display
