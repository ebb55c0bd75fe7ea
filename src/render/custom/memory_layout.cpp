#include "render/custom/memory_layout.h"

#include <cmath>

#include "core/error.h"

namespace raykiln {
namespace {

/// The last axis of a table of two is its channels if it is no longer than this.
constexpr size_t max_listed_channels = 4;

std::optional<Scalar> scalar_of(const compute::Parameter& parameter) {
  if (parameter.number.components == 0) return std::nullopt;
  return Scalar{Scalar::Kind(parameter.number.kind), size_t(parameter.number.bytes)};
}

/// A parameter that is no pointer to floats gets a picture's file as it is.
bool takes_array(const BufferArgument& buffer, const compute::Parameter& parameter) {
  return buffer.array &&
         (!buffer.contents || (scalar_of(parameter) && scalar_of(parameter)->kind == Scalar::Kind::floating));
}

size_t picture_channels(const KernelArgument& argument, const compute::Parameter& parameter) {
  return argument.options.channels.value_or(
      parameter.number.components == 3 ? 4 : std::min(parameter.number.components, 4));
}

MemoryLayout picture_layout(Scalar scalar, ivec2 size, size_t channels) {
  MemoryLayout layout{size_t(size.x) * size.y * channels * scalar.bytes,
                      scalar,
                      {size_t(size.y), size_t(size.x)},
                      size,
                      int(channels)};
  if (channels > 1) layout.shape.push_back(channels);
  return layout;
}

MemoryLayout array_layout(Scalar scalar, const std::vector<size_t>& shape) {
  size_t count = 1;
  for (const size_t side : shape) count *= side;
  const bool has_channels = shape.size() > 1 && shape.back() <= max_listed_channels;
  const size_t channels = has_channels ? std::max<size_t>(shape.back(), 1) : 1,
               pixels = std::max<size_t>(count / channels, 1);
  const size_t axes = shape.size() - has_channels;
  const size_t width = std::max<size_t>(axes > 1 ? shape[axes - 1] : size_t(std::ceil(std::sqrt(pixels))), 1);
  return {count * scalar.bytes, scalar, shape, {width, (pixels + width - 1) / width}, int(channels)};
}

}  // namespace

MemoryLayout layout_of(const KernelArgument& argument, const compute::Parameter& parameter,
                       ivec2 picture_size) {
  const ivec2 size = argument.options.size.value_or(picture_size);
  const auto* buffer = std::get_if<BufferArgument>(&argument.value);
  if (!buffer) return picture_layout({}, size, 4);
  if (takes_array(*buffer, parameter)) {
    const NumberArray& array = *buffer->array;
    const Scalar scalar = scalar_of(parameter).value_or(array.scalar);
    if (buffer->contents)
      return picture_layout(scalar, {array.shape[1], array.shape[0]}, picture_channels(argument, parameter));
    if (array.scalar.kind != Scalar::Kind::record) return array_layout(scalar, array.shape);
  }
  const size_t bytes = buffer->bytes_per_pixel ? buffer->bytes_per_pixel
                       : buffer->contents      ? buffer->contents->size()
                       : buffer->array         ? buffer->array->bytes.size()
                                               : buffer->bytes;
  Scalar scalar = scalar_of(parameter).value_or(Scalar());
  if (bytes % scalar.bytes != 0) scalar = {Scalar::Kind::unsigned_integer, 1};
  const size_t count = bytes / scalar.bytes, components = parameter.number.components;
  if (buffer->bytes_per_pixel) return picture_layout(scalar, size, count);
  return array_layout(scalar, components > 1 && count % components == 0
                                  ? std::vector{count / components, components}
                                  : std::vector{count});
}

std::optional<std::string> converted_contents(const KernelArgument& argument,
                                              const compute::Parameter& parameter) {
  const auto& buffer = std::get<BufferArgument>(argument.value);
  if (!takes_array(buffer, parameter)) return std::nullopt;
  NumberArray array = *buffer.array;
  if (buffer.contents) {
    const size_t kept = picture_channels(argument, parameter) * sizeof(float);
    array.bytes.clear();
    for (size_t first = 0; first < buffer.array->bytes.size(); first += sizeof(vec4))
      array.bytes.append(buffer.array->bytes, first, kept);
  }
  try {
    return converted(array, scalar_of(parameter).value_or(array.scalar)).bytes;
  } catch (const Error& error) {
    throw Error("{} cannot fill parameter '{} {}' ({}): {}", buffer.file.string(), parameter.type,
                parameter.name, parameter.place, error.what());
  }
}

}  // namespace raykiln
