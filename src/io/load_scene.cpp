#include "io/load_scene.h"

#include "document/assembler.h"
#include "io/file_cache.h"
#include "io/scene_file.h"

namespace raykiln {

Scene load_scene(const std::vector<Path>& inputs, const std::vector<std::string>& sets, const Trust& trust) {
  std::vector<Override> overrides;
  overrides.reserve(sets.size());
  for (const std::string& assignment : sets) overrides.push_back(parse_override(assignment));
  FileCache files;
  return SceneAssembler(files, trust).assemble(describe_scene(inputs, overrides)).scene;
}

}  // namespace raykiln
