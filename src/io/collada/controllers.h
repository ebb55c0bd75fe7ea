#pragma once

#include "io/collada/document.h"

namespace raykiln::collada {

/// A <controller>: a skin, a morph, or a skin over a morph.
struct Controller {
  Element geometry;  ///< Null if it is missing.
  dcc::Deformers deformers;

  dmat4 bind_shape{1};
  std::vector<std::string_view> joints;  ///< By sid, id or name.
  std::vector<dmat4> inverse_binds;

  Element weights_source;  ///< What animations of the morph weights aim at.
  std::vector<float> weights;
};

Controller read_controller(Element element, Document& document, dcc::SceneGraph& graph);

}  // namespace raykiln::collada
