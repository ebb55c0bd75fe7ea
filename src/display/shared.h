#pragma once

#include <optional>

#include "display/gl_storage.h"

namespace raykiln::display {

enum class KernelUse { read, read_write };

/// A GL texture or buffer that kernels use too: the same memory where the drivers allow, and otherwise a
/// twin on the device, copied when the other side needs it. Use it on the window's thread only.
///
///     { const auto frame = shared.acquire(); renderer.present(*frame); }
///     glBindTexture(GL_TEXTURE_2D, shared.for_drawing());
template <class Storage>
class Shared final : public compute::Lender<typename Storage::Resource> {
 public:
  using Resource = typename Storage::Resource;
  using Shape = typename Storage::Shape;

  /// The contents are undefined. To resize, make a new one.
  Shared(compute::Device& device, const Shape& shape, KernelUse use = KernelUse::read_write);

  Shape shape() const { return storage_.shape(); }
  bool is_shared() const { return imported_ != nullptr; }
  /// "shared" or "copy".
  const char* interop() const { return is_shared() ? "shared" : "copy"; }
  /// Empty if it is shared.
  const std::string& copy_reason() const { return copy_reason_; }

  // These are for when it is not on loan. They wait for the device, except to draw what is shared.

  /// The GL name, holding all that kernels wrote.
  GLuint for_drawing();
  /// The same, for GL calls that change the contents before the next `acquire`.
  GLuint for_changing();
  /// Replaces all of it, or reads all of it, through GL.
  void write(std::span<const std::byte> bytes);
  void read(std::span<std::byte> bytes);

 private:
  enum class Newer { neither, gl, device };

  Resource& begin_loan() override;
  void end_loan() noexcept override;
  void await_device();
  void check_not_on_loan() const;
  void check_size(size_t bytes) const;

  compute::Device& device_;
  Storage storage_;
  KernelUse use_;
  bool is_on_loan_ = false;

  std::unique_ptr<compute::Imported<Resource>> imported_;
  std::optional<compute::Loan<Resource>> driver_loan_;

  std::string copy_reason_;
  std::unique_ptr<Resource> twin_;
  Newer newer_ = Newer::neither;
  std::vector<std::byte> staging_;
};

using SharedTexture = Shared<TextureStorage>;
using SharedBuffer = Shared<BufferStorage>;

/// Makes a user's kernel read its textures from GL.
compute::TextureFactory shared_texture_factory(compute::Device& device);

}  // namespace raykiln::display
