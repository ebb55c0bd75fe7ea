#pragma once

#include <string>
#include <string_view>

namespace raykiln::compute {

/// The source with `suffix` after each macro, function, type and constant that it declares at the top level,
/// so that it can share a program with others.
std::string with_private_names(std::string_view source, std::string_view suffix);

}  // namespace raykiln::compute
