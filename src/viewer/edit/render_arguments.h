#pragma once

#include <optional>

#include "document/trust.h"
#include "viewer/edit/document.h"

namespace raykiln::viewer {

/// The files and options that give `raykiln render` the document as it stands, from any folder. There are
/// none where only a saved file could say it, or where options would give a stranger's scene more trust.
std::optional<Words> render_arguments(const Document& document, const Trust& trust = {});

/// The words as one line for this system's shell. Throws if one cannot be quoted safely.
std::string shell_line(const Words& words);

}  // namespace raykiln::viewer
