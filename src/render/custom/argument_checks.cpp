#include "render/custom/argument_checks.h"

#include "compute/numbers.h"
#include "render/custom/memory_layout.h"

namespace raykiln {
namespace {

using compute::Parameter, compute::ParameterKind;

std::optional<std::string> sampling_mismatch(const Parameter& parameter, const KernelArgument& argument,
                                             int dimensions, compute::Backend backend) {
  using enum compute::Addressing;
  if (parameter.dimensions != 0 && parameter.dimensions != dimensions)
    return fmt::format("takes a {}D texture, and this one is {}D", parameter.dimensions, dimensions);
  const compute::Sampler sampler = sampler_of(argument);
  for (const compute::Addressing wrap : std::span(sampler.addressing).first(dimensions)) {
    if (!sampler.normalized && (wrap == repeat || wrap == mirror))
      return fmt::format(R"(cannot have wrap = "{}" with normalized = false; use "clamp" or "border")",
                         wrap == repeat ? "repeat" : "mirror");
    if (backend == compute::Backend::opencl && wrap != sampler.addressing[0])
      return "cannot have a wrap for each axis under OpenCL, which has one for all";
  }
  return std::nullopt;
}

std::optional<std::string> array_mismatch(const Parameter& parameter, const NumberArray& array,
                                          compute::Backend backend) {
  const size_t components = std::max(parameter.number.components, 1);
  if (array.scalar.kind == Scalar::Kind::record) return std::nullopt;
  if (parameter.number.components == 0 && array.scalar == Scalar{Scalar::Kind::floating, 8})
    return "does not say what its numbers are, and these are float64. Save them as float32, or as records";
  if (components == 3 && backend == compute::Backend::opencl)
    return "has 16 bytes an item under OpenCL; take such an array as single numbers";
  if (array.shape.empty() ? components > 1 : array.shape.back() % components != 0)
    return fmt::format("takes {} numbers at a time, and the array has the shape {}", components,
                       array.shape_text());
  return std::nullopt;
}

std::optional<std::string> buffer_mismatch(const Parameter& parameter, const KernelArgument& argument,
                                           compute::Backend backend) {
  const auto* buffer = std::get_if<BufferArgument>(&argument.value);
  const MemoryOptions& options = argument.options;
  if (!buffer) return R"(takes { buffer = "FILE" }, { bytes = N } or { bytes_per_pixel = N })";
  if (options.linear_filter || options.wrap || options.normalized)
    return "is a buffer, so it has no filter, wrap or normalized";
  if (buffer->array && !buffer->contents) return array_mismatch(parameter, *buffer->array, backend);
  // How a vector of three is padded depends on the API, so only its components are counted.
  const compute::NumberType& type = parameter.number;
  const size_t item = size_t(type.bytes) * (type.components == 3 ? 1 : type.components);
  const size_t bytes =
      buffer->bytes_per_pixel ? buffer->bytes_per_pixel : layout_of(argument, parameter, ivec2(1)).bytes;
  if (item == 0 || bytes % item == 0) return std::nullopt;
  return fmt::format("takes items of {} bytes, and {} bytes are no whole number of them", item, bytes);
}

}  // namespace

KernelArgument with_defaults(KernelArgument given, const KernelArgument& declared) {
  if (std::holds_alternative<std::monostate>(given.value)) given.value = declared.value;
  const auto inherit = [&](auto... options) {
    ((given.options.*options = given.options.*options ? given.options.*options : declared.options.*options),
     ...);
  };
  using O = MemoryOptions;
  inherit(&O::keeps, &O::linear_filter, &O::normalized, &O::wrap, &O::size);
  return given;
}

compute::Sampler sampler_of(const KernelArgument& argument) {
  using enum compute::Addressing;
  constexpr std::array by_wrap{repeat, clamp, mirror, border};
  const MemoryOptions& options = argument.options;
  compute::Sampler sampler{options.linear_filter.value_or(true), options.normalized.value_or(true)};
  const bool repeats = sampler.normalized && std::holds_alternative<TextureArgument>(argument.value);
  for (size_t axis = 0; axis < sampler.addressing.size(); ++axis)
    sampler.addressing[axis] = options.wrap ? by_wrap[int((*options.wrap)[axis])] : repeats ? repeat : clamp;
  return sampler;
}

std::optional<std::string> argument_mismatch(const Parameter& parameter, const KernelArgument& argument,
                                             bool is_image, compute::Backend backend) {
  if (parameter.kind == ParameterKind::buffer) return buffer_mismatch(parameter, argument, backend);
  if (parameter.kind == ParameterKind::number) {
    const auto* numbers = std::get_if<NumberArgument>(&argument.value);
    const auto wanted = number_mismatch(parameter, numbers ? numbers->values : std::vector<double>{});
    return wanted ? std::optional("takes " + *wanted) : std::nullopt;
  }
  const auto* texture = std::get_if<TextureArgument>(&argument.value);
  if (texture && parameter.kind == ParameterKind::texture)
    return sampling_mismatch(parameter, argument, texture->texels->dimensions, backend);
  if (!is_image) return R"(takes { texture = "FILE" })";
  if (!std::holds_alternative<std::monostate>(argument.value) || argument.options.channels)
    return "is an RGBA image that a pass writes, so it takes only size, keep, save, filter, wrap and "
           "normalized";
  return sampling_mismatch(parameter, argument, 2, backend);
}

std::string how_to_give(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::buffer)
    return fmt::format(
        R"(set kernel.args.{} to {{ buffer = "FILE" }}, {{ bytes = N }} or {{ bytes_per_pixel = N }})",
        parameter.name);
  if (parameter.kind == ParameterKind::texture)
    return fmt::format(R"(set kernel.args.{} to {{ texture = "FILE" }})", parameter.name);
  return fmt::format("give it a default in a comment after it, such as // = 1, or set kernel.args.{}",
                     parameter.name);
}

}  // namespace raykiln
