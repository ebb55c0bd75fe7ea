#pragma once

#include <tiny_obj_loader.h>

#include <set>

#include "io/model/model_builder.h"

namespace raykiln::obj {

struct MtlMaterial {
  std::string name;  ///< As written, with any comment.
  tinyobj::material_t values;
  std::set<std::string, std::less<>> keys;  ///< Those that were given, as the MTL specification spells them.
  std::set<std::string> unread;             ///< The keys of maps that are not read, in lower case.
  Path folder;
  bool from_blender = false;

  bool has(std::string_view key) const { return keys.contains(key); }
};

std::vector<MtlMaterial> read_mtl(const Path& path, ModelBuilder& builder);

Material convert_mtl_material(const MtlMaterial& mtl, ModelBuilder& builder);

}  // namespace raykiln::obj
