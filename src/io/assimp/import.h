#pragma once

#include <memory>
#include <string>
#include <string_view>

struct aiScene;
namespace Assimp {
class Importer;
}

namespace raykiln {

/// The scene in a file's bytes. With Permission::fork it is read in isolation; without, a damaged file can
/// crash or hang this process.
std::shared_ptr<const aiScene> import_scene(std::string_view bytes, const std::string& extension);

/// The importer owns the scene.
const aiScene& import_in_process(Assimp::Importer& importer, std::string_view bytes,
                                 const std::string& extension);

}  // namespace raykiln
