#include "compute/source/shader.h"

#include <algorithm>

#include "compute/source/includes.h"
#include "compute/source/private_names.h"
#include "compute/source/signatures.h"
#include "core/digest.h"

namespace raykiln {

Shader read_shader(const compute::ProgramSource& source) {
  const compute::ExpandedSource expanded = compute::expand_own_includes(source);
  // The reader looks for kernels.
  const auto signatures =
      compute::read_signatures(expanded.text, compute::Backend::opencl, "#define shade kernel shade\n");
  const auto found = std::ranges::find(signatures, "shade", &compute::Signature::entry);
  if (found == signatures.end() || found->parameters.size() < 2 || found->parameters[0].type != "RkScene*" ||
      found->parameters[1].type != "RkSurface*")
    throw Error("{} has no function `void shade(const RkScene* scene, RkSurface* surface, ...)`",
                expanded.name);

  const std::string suffix = "_" + digest(expanded.text).substr(0, 8);
  Shader shader{compute::with_private_names(expanded.text, suffix),
                "shade" + suffix,
                {},
                expanded.files,
                fs::file_time_type::min(),
                expanded.words};
  for (const compute::Parameter& parameter : std::span(found->parameters).subspan(2)) {
    const compute::NumberType& type = parameter.number;
    if (parameter.kind != compute::ParameterKind::number || type.components > 4 ||
        (type.bytes != 4 && parameter.type != "bool"))
      throw Error(
          "{}: parameter '{} {}' of a shader must be a bool, int, uint or float, or a vector of up to four",
          parameter.place, parameter.type, parameter.name);
    shader.controls.push_back(read_control(parameter));
  }
  for (std::error_code missing; const Path& file : shader.files)
    shader.modified = std::max(shader.modified, last_write_time(file, missing));
  return shader;
}

}  // namespace raykiln
