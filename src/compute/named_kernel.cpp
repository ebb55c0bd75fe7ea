#include "compute/named_kernel.h"

#include <algorithm>

namespace raykiln::compute {

NamedKernel::NamedKernel(Signature signature) : signature_(std::move(signature)) {
  for (const Parameter& parameter : signature_.parameters) {
    indices_[parameter.name] = is_bound_.size();
    is_bound_.push_back(parameter.kind == ParameterKind::local_memory);
  }
}

Error NamedKernel::parameter_error(size_t index, std::string_view complaint) const {
  const Parameter& parameter = signature_.parameters[index];
  return Error("{}: parameter '{} {}' of kernel '{}' {}", parameter.place, parameter.type, parameter.name,
               signature_.entry, complaint);
}

Error NamedKernel::disagreement(std::string_view what) const {
  return Error(
      "{}: the parameters of kernel '{}' cannot be read from its source: {}. Do they depend on a macro or "
      "type that only the compiler knows?",
      signature_.place, signature_.entry, what);
}

size_t NamedKernel::index_of(std::string_view name) const {
  const auto found = indices_.find(name);
  if (found == indices_.end())
    throw Error("{}: kernel '{}' has no parameter '{}'", signature_.place, signature_.entry, name);
  return found->second;
}

size_t NamedKernel::index_of(std::string_view name, ParameterKind kind, std::string_view given) const {
  const size_t index = index_of(name);
  if (signature_.parameters[index].kind != kind)
    throw parameter_error(index, fmt::format("cannot take {}", given));
  return index;
}

void NamedKernel::check_dimensions(size_t index, const Texture& texture) const {
  const int wanted = signature_.parameters[index].dimensions, given = texture.shape().dimensions;
  if (wanted != 0 && wanted != given)
    throw parameter_error(index, fmt::format("cannot take a {}D texture", given));
}

void NamedKernel::set(std::string_view name, const Buffer& buffer) {
  const size_t index = index_of(name, ParameterKind::buffer, "a buffer");
  bind_buffer(index, buffer);
  is_bound_[index] = true;
}

void NamedKernel::set(std::string_view name, const Texture& texture) {
  const size_t index = index_of(name, ParameterKind::written_image, "an image to write");
  check_dimensions(index, texture);
  bind_written_image(index, texture);
  is_bound_[index] = true;
}

void NamedKernel::set(std::string_view name, const Texture& texture, const Sampler& sampler) {
  const size_t index = index_of(name, ParameterKind::texture, "a texture to read");
  check_dimensions(index, texture);
  // Axes that the texture lacks follow the first, so that they decide nothing.
  Sampler used = sampler;
  std::fill(used.addressing.begin() + texture.shape().dimensions, used.addressing.end(), used.addressing[0]);
  for (const Addressing addressing : used.addressing)
    if (!used.normalized && (addressing == Addressing::repeat || addressing == Addressing::mirror))
      throw parameter_error(
          index, fmt::format("cannot have wrap = \"{}\" with normalized = false: use \"clamp\" or \"border\"",
                             addressing == Addressing::repeat ? "repeat" : "mirror"));

  if (const std::string companion = fmt::format("{}_sampler", name); has_parameter(companion)) {
    const size_t sampler_index = index_of(companion, ParameterKind::sampler, "a sampler");
    bind_sampler(sampler_index, texture, used);
    is_bound_[sampler_index] = true;
  }
  bind_texture(index, texture, used);
  is_bound_[index] = true;
}

void NamedKernel::set_value(std::string_view name, std::span<const std::byte> value, Numbers numbers) {
  const size_t index = index_of(name);
  const Parameter& parameter = signature_.parameters[index];
  if (parameter.kind == ParameterKind::number) {
    const NumberType& type = parameter.number;
    const size_t bytes = size_t(type.bytes) * type.components;
    if (value.size() != bytes && !(type.components == 3 && value.size() == bytes + type.bytes))
      throw parameter_error(index, fmt::format("has {} bytes, but was given {}", bytes, value.size()));
    const bool is_float = type.kind == NumberType::Kind::floating;
    if (numbers == (is_float ? Numbers::integers : Numbers::floats))
      throw parameter_error(index, is_float ? "cannot take an integer" : "cannot take a float");
  } else if (parameter.kind != ParameterKind::structure) {
    throw parameter_error(index, "cannot take a plain value");
  }
  bind_value(index, value);
  is_bound_[index] = true;
}

void NamedKernel::check_complete() const {
  const auto unbound = std::find(is_bound_.begin(), is_bound_.end(), char(false));
  if (unbound != is_bound_.end()) throw parameter_error(unbound - is_bound_.begin(), "has no value");
}

}  // namespace raykiln::compute
