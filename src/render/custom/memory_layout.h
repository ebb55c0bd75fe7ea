#pragma once

#include "compute/signature.h"
#include "scene/kernel_settings.h"

namespace raykiln {

/// How the bytes of a buffer or an image read as an array, and as a picture.
struct MemoryLayout {
  size_t bytes = 0;
  Scalar scalar;
  std::vector<size_t> shape;
  ivec2 picture_size{1};  ///< A list is wrapped into a square, whose last row may be short.
  int channels = 1;

  bool operator==(const MemoryLayout&) const = default;
};

/// Of a buffer or an image, where the kernel's picture has this size. Structs count as floats.
MemoryLayout layout_of(const KernelArgument& argument, const compute::Parameter& parameter,
                       ivec2 picture_size);

/// A buffer's array or picture, as the parameter's numbers. None if it has zeros, or a file's own bytes.
std::optional<std::string> converted_contents(const KernelArgument& argument,
                                              const compute::Parameter& parameter);

}  // namespace raykiln
