#pragma once

#include <cstdint>
#include <string>

namespace raykiln::fuzz {

/// One small change that tends to keep a text's syntax whole, so that it reaches the code behind the parser:
/// an extreme number, another of its words, a line lost or repeated. Seldom, a changed byte or a cut.
std::string mutated(std::string text, uint32_t seed);

}  // namespace raykiln::fuzz
