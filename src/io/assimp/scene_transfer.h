#pragma once

#include <cstdio>

struct aiScene;

namespace raykiln {

/// Writes what the readers of this folder use of a scene, for `receive_scene` in the same program.
void send_scene(const aiScene& scene, std::FILE* file);

/// Fills an empty scene.
void receive_scene(aiScene& scene, std::FILE* file);

}  // namespace raykiln
