#pragma once

#include "io/model/model_builder.h"

struct aiScene;

namespace raykiln {

/// Appends the scene's materials to the draft's, and returns the index of each there.
std::vector<uint32_t> add_assimp_materials(const aiScene& scene, ModelBuilder& builder);

}  // namespace raykiln
