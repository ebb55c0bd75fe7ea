#include "api/compute/states.h"
#include "compute/controls.h"
#include "compute/numbers.h"

namespace raykiln_v1::compute {
namespace {

std::string name_of(const Parameter& parameter, const engine::compute::Signature& signature) {
  if (!parameter.index) return std::string(parameter.name);
  if (size_t(*parameter.index) >= signature.parameters.size())
    throw engine::Error("{}: kernel '{}' has no parameter {}: it has {}, counted from 0", signature.place,
                        signature.entry, *parameter.index, signature.parameters.size());
  return signature.parameters[*parameter.index].name;
}

engine::compute::Sampler engine_sampler(const Sampler& sampler) {
  const auto wrap = engine::compute::Addressing(sampler.wrap);
  return {sampler.linear, sampler.normalized, {wrap, wrap, wrap}};
}

}  // namespace

std::vector<std::string> Kernel::parameter_names() const {
  std::vector<std::string> names;
  for (const auto& parameter : state_->owned->signature().parameters) names.push_back(parameter.name);
  return names;
}

std::vector<ParameterInfo> Kernel::parameters() const {
  std::vector<ParameterInfo> all;
  for (const auto& one : state_->owned->signature().parameters)
    all.push_back({one.name,
                   one.type,
                   ParameterInfo::Kind(one.kind),
                   {NumberType::Kind(one.number.kind), one.number.bytes},
                   one.number.components,
                   one.is_const,
                   one.dimensions});
  return all;
}

bool Kernel::has(std::string_view parameter) const { return state_->owned->has_parameter(parameter); }

Kernel& Kernel::set_value(Parameter parameter, std::span<const std::byte> value, detail::Numbers numbers) {
  detail::for_host([&] {
    engine::compute::Kernel& kernel = *state_->owned;
    kernel.set_value(name_of(parameter, kernel.signature()), value,
                     engine::compute::Kernel::Numbers(numbers));
  });
  return *this;
}

Kernel& Kernel::set(Parameter parameter, const Buffer& buffer) {
  state_->device->call([&] {
    const std::string name = name_of(parameter, state_->owned->signature());
    state_->owned->set(name, state_of(buffer)->get());
    state_->bound[name] = state_of(buffer);
  });
  return *this;
}

Kernel& Kernel::set(Parameter parameter, const Texture& texture, const Sampler& sampler) {
  state_->device->call([&] {
    engine::compute::Kernel& kernel = *state_->owned;
    const std::string name = name_of(parameter, kernel.signature());
    const auto* declared = kernel.signature().find(name);
    if (declared && declared->kind == engine::compute::ParameterKind::written_image)
      kernel.set(name, state_of(texture)->get_for_writing());
    else
      kernel.set(name, state_of(texture)->get(), engine_sampler(sampler));
    state_->bound[name] = state_of(texture);
  });
  return *this;
}

Kernel& Kernel::set_numbers(Parameter parameter, std::span<const double> numbers) {
  detail::for_host([&] {
    engine::compute::Kernel& kernel = *state_->owned;
    const std::string name = name_of(parameter, kernel.signature());
    const auto* declared = kernel.signature().find(name);
    if (!declared || declared->kind != engine::compute::ParameterKind::number)
      throw engine::Error("{}: kernel '{}' has no number '{}'", kernel.signature().place,
                          kernel.signature().entry, name);
    if (const auto expected = engine::number_mismatch(*declared, numbers))
      throw engine::Error("{}: parameter '{} {}' takes {}", declared->place, declared->type, name, *expected);
    kernel.set_bytes(name, engine::encode_numbers(declared->number, numbers));
  });
  return *this;
}

Kernel& Kernel::set_defaults() {
  detail::for_host([&] {
    for (const auto& parameter : state_->owned->signature().parameters)
      if (const auto values = engine::read_control(parameter).default_value; !values.empty())
        state_->owned->set_bytes(parameter.name, engine::encode_numbers(parameter.number, values));
  });
  return *this;
}

Kernel Program::kernel(std::string_view name) const {
  return state_->device->call([&] {
    return Kernel(std::make_shared<detail::KernelState>(state_->device, state_->owned->kernel(name)));
  });
}

std::vector<std::string> Program::kernel_names() const {
  std::vector<std::string> names;
  for (const auto& signature : state_->owned->signatures()) names.push_back(signature.entry);
  return names;
}

std::string Program::log() const { return state_->owned->log(); }

}  // namespace raykiln_v1::compute
