#pragma once

#include "io/dcc/scene_graph.h"
#include "io/fbx/document.h"

namespace raykiln::fbx {

// `world` is the transform of the node that has the attribute, and `name` is its name.
Camera read_camera(const Entity& attribute, const std::string& name, const dmat4& world,
                   const Document& document, dcc::SceneGraph& graph);
dcc::Lamp read_lamp(const Entity& attribute, const std::string& name, const dmat4& world,
                    const Document& document, dcc::SceneGraph& graph);

}  // namespace raykiln::fbx
