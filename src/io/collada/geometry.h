#pragma once

#include "io/collada/document.h"

namespace raykiln::collada {

/// One or more <geometry> elements as one mesh, with a slot for each list of primitives.
struct Geometry {
  struct Slot {
    size_t part = 0;  ///< Which of the elements it is from.
    std::string_view material_symbol;
    std::vector<std::string_view> uv_sets;  ///< The `set` of each of its UV inputs.
  };

  dcc::CornerMesh mesh;
  std::vector<Slot> slots;
};

Geometry read_geometry(std::span<const Element> parts, Document& document, dcc::SceneGraph& graph);

/// The positions of a <geometry>.
std::vector<dvec3> read_points(Element geometry, Document& document);

}  // namespace raykiln::collada
