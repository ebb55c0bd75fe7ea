#pragma once

#include <unordered_map>

#include "compute/program.h"
#include "core/error.h"

namespace raykiln::compute {

/// Turns names into indices, and checks each value against the signature, for both back ends.
class NamedKernel : public Kernel {
 public:
  const Signature& signature() const final { return signature_; }
  bool has_parameter(std::string_view name) const final { return indices_.contains(name); }

  void set(std::string_view name, const Buffer& buffer) final;
  void set(std::string_view name, const Texture& texture) final;
  void set(std::string_view name, const Texture& texture, const Sampler& sampler) final;
  void set_value(std::string_view name, std::span<const std::byte> value, Numbers numbers) final;

  /// Throws unless every parameter has a value.
  void check_complete() const;

 protected:
  explicit NamedKernel(Signature signature);

  /// An Error that starts with the parameter's place, type and name.
  Error parameter_error(size_t index, std::string_view complaint) const;
  /// The driver reports something else than we read in the source.
  Error disagreement(std::string_view what) const;

  /// The back end's own class of a buffer or texture, which must be of the kernel's device.
  template <class Own, class Resource, class Context>
  const Own& as_own(size_t index, const Resource& resource, const Context& context) const {
    const auto* own = dynamic_cast<const Own*>(&resource);
    if (!own || &own->context() != &context)
      throw parameter_error(index, "was given memory of another device");
    return *own;
  }

 private:
  virtual void bind_buffer(size_t index, const Buffer& buffer) = 0;
  virtual void bind_written_image(size_t index, const Texture& texture) = 0;
  virtual void bind_texture(size_t index, const Texture& texture, const Sampler& sampler) = 0;
  virtual void bind_sampler(size_t index, const Texture& texture, const Sampler& sampler) = 0;
  /// A vector of three may come with or without its padding.
  virtual void bind_value(size_t index, std::span<const std::byte> value) = 0;

  size_t index_of(std::string_view name) const;
  size_t index_of(std::string_view name, ParameterKind kind, std::string_view given) const;
  void check_dimensions(size_t index, const Texture& texture) const;

  const Signature signature_;
  std::unordered_map<std::string_view, size_t> indices_;
  std::vector<char> is_bound_;
};

}  // namespace raykiln::compute
