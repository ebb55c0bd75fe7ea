#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/vectors.h"
#include "io/archive/archive_reader.h"

// What PrusaSlicer, Bambu Studio, OrcaSlicer and their forks keep beside the model, in Metadata/.
namespace raykiln::threemf {

/// A piece of a slicer's object.
struct Volume {
  enum class Role { solid, negative, modifier, support_control };

  std::string name;
  Role role = Role::solid;
  uint32_t filament = 0;      ///< From 1. With 0, it has its object's.
  uint32_t object = 0;        ///< Bambu's: the component's object.
  size_t first = 0, end = 0;  ///< Prusa's: a range of the object's triangles.
};

struct SlicerObject {
  std::string name;
  uint32_t filament = 0;
  std::vector<Volume> parts;   ///< Bambu's.
  std::vector<Volume> ranges;  ///< Prusa's.
};

struct SlicerProject {
  std::map<uint32_t, SlicerObject> objects;    ///< By their ids in the root part.
  std::vector<std::optional<vec3>> filaments;  ///< Linear colours.
  std::set<std::string> warnings;
  bool has_gcode = false;

  /// Reads the archive's current file, if it is one of a slicer's. A damaged one gives a warning.
  void read(ArchiveReader& file);
};

}  // namespace raykiln::threemf
