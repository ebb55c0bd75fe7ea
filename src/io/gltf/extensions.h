#pragma once

#include "io/gltf/json.h"
#include "io/model/model_builder.h"

namespace raykiln::gltf {

/// Throws if the file requires an extension that is not supported, and warns once of all other such.
void check_extensions(const Json& root, ModelBuilder& builder);

}  // namespace raykiln::gltf
