#pragma once

#include "io/collada/document.h"
#include "io/dcc/mapped_material.h"

namespace raykiln::collada {

/// Adds <material> elements to the model when they are first asked for.
class Materials {
 public:
  Materials(const Document& document, dcc::SceneGraph& graph) : document_(document), graph_(graph) {}

  const dcc::MaterialRef& of(Element material);
  /// Null, with a warning, if the <image> is missing or names no file.
  SharedImage image(std::string_view url);

 private:
  const Document& document_;
  dcc::SceneGraph& graph_;
  std::map<Element, dcc::MaterialRef> materials_;
  std::map<Element, SharedImage> images_;
};

}  // namespace raykiln::collada
