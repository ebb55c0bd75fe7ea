#pragma once

#include "scene/assembler.h"

namespace raykiln {

/// 32 hexadecimal digits that stand for the bytes.
std::string digest(std::string_view bytes);

/// Stands for all that decides a render's samples: the keys given, and the contents of the files read. It
/// leaves out `spp`, exposure, tone mapping and where the files are. It takes nothing that the program works
/// out, so it is the same on every machine and in every release.
std::string scene_fingerprint(const SceneDescription& description, const Assembly& assembly);

}  // namespace raykiln
