#pragma once

#include "io/3mf/model_part.h"
#include "io/3mf/slicer_project.h"

namespace raykiln::threemf {

/// The parts of a 3MF file that make its look, by `part_key`. Thumbnails are never read.
struct Package {
  std::string root;
  std::map<std::string, ModelPart> models;
  std::map<std::string, std::string> textures;  ///< The files' bytes.
  SlicerProject slicer;
};

/// Equal for all the ways to spell a part's name.
std::string part_key(std::string_view name);

Package read_package(std::string_view bytes);

}  // namespace raykiln::threemf
