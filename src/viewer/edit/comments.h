#pragma once

#include <string>
#include <string_view>

namespace raykiln::viewer {

/// The TOML `fresh` with every comment of the TOML `old`. Each stays with its table or key; one whose key has
/// gone moves to its table or, failing that, to the end.
std::string carry_comments(std::string_view old, std::string_view fresh);

}  // namespace raykiln::viewer
