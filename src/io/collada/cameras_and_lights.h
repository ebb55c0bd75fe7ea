#pragma once

#include "io/collada/document.h"

namespace raykiln::collada {

// Each puts a <camera> or a <light> on a node of the graph.
void add_camera(Element element, const std::string& name, uint32_t node, const Document& document,
                dcc::SceneGraph& graph);
void add_light(Element element, const std::string& name, uint32_t node, const Document& document,
               dcc::SceneGraph& graph);

}  // namespace raykiln::collada
