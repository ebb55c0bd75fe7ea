#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace raykiln::compute {

enum class ParameterKind {
  number,     ///< A scalar or a vector.
  structure,  ///< Any other type that is passed by value.
  buffer,
  local_memory,   ///< OpenCL's `local` pointer; LaunchShape::shared_bytes gives its size.
  written_image,  ///< A `write_only` image, or a CUDA surface object.
  texture,        ///< A `read_only` image, or a CUDA texture object.
  sampler,
};

struct NumberType {
  enum class Kind { signed_integer, unsigned_integer, floating };

  Kind kind = Kind::floating;
  int bytes = 0;       ///< Of one component.
  int components = 0;  ///< 0: not a number.

  bool operator==(const NumberType&) const = default;
};

struct Parameter {
  std::string name;
  std::string type;  ///< Without qualifiers, and with typedefs resolved: "uint", "float4*", "image2d_t".
  ParameterKind kind = ParameterKind::structure;
  NumberType number;      ///< Of a number, or of what a buffer holds.
  bool is_const = false;  ///< A buffer that the kernel only reads.
  int dimensions = 0;     ///< Of an image; 0 where the type does not tell.
  std::string comment;    ///< The text of the comments beside it.
  std::string place;      ///< "FILE:LINE".
};

struct Signature {
  std::string entry;
  std::string place;
  std::vector<Parameter> parameters;
  std::string comment;  ///< The one that stands right before it.

  const Parameter* find(std::string_view name) const {
    for (const Parameter& parameter : parameters)
      if (parameter.name == name) return &parameter;
    return nullptr;
  }
};

}  // namespace raykiln::compute
