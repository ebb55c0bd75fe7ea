#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/files.h"

namespace raykiln {

/// A kernel or shader by its path in the project, such as "kernels/raykiln.h". It comes from the binary
/// or, where RAYKILN_SOURCE_DIR names a checkout, from there.
std::optional<std::string> find_resource(std::string_view name);

/// The checkout named by RAYKILN_SOURCE_DIR.
std::optional<Path> resource_override_folder();

/// The folder that holds `scenes/`, `assets/` and `kernels/examples/`.
Path data_folder();

/// The folder of the viewer's font.
Path font_folder();

/// For the user's settings, such as ~/.config/raykiln.
Path config_folder();

}  // namespace raykiln
