#include "io/assimp/import.h"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "core/error.h"
#include "core/permissions.h"
#include "io/assimp/isolated_import.h"

namespace raykiln {

std::shared_ptr<const aiScene> import_scene(std::string_view bytes, const std::string& extension) {
  if (is_granted(Permission::fork)) {
    const auto scene = std::make_shared<aiScene>();
    import_in_isolation(bytes, extension, *scene);
    return scene;
  }
  const auto importer = std::make_shared<Assimp::Importer>();
  return {importer, &import_in_process(*importer, bytes, extension)};
}

const aiScene& import_in_process(Assimp::Importer& importer, std::string_view bytes,
                                 const std::string& extension) {
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, extension.c_str() + 1);
  const std::string_view complaint = importer.GetErrorString();
  if (complaint == std::bad_alloc().what()) throw std::bad_alloc();
  if (!scene || !scene->mRootNode)
    throw Error("the file is damaged, cut off or of an unsupported version: {}", complaint);
  return *scene;
}

}  // namespace raykiln
