#pragma once

#include <optional>

#include "scene/mesh.h"

namespace raykiln::obj {

/// Reads the arguments of a "t" statement, as OpenSubdiv's tools write them: "crease 2/1/0 A B SHARPNESS",
/// with more vertices for a chain of edges, or "corner 1/1/0 A SHARPNESS". Vertices count from 0. Other tags
/// give no creases, and a damaged one gives nothing.
std::optional<std::vector<Crease>> read_crease_tag(std::string_view arguments, size_t vertices);

}  // namespace raykiln::obj
