#pragma once

#include <set>
#include <string>

namespace raykiln::compute {

/// Turns every directive that would make a compiler read a file into an invalid one, but for those that begin
/// at the `kept` offsets. It trusts no tokenizer, since compilers differ on digraphs, trigraphs, joined lines
/// and raw strings. So it may also change a letter in a comment.
void disable_hidden_includes(std::string& text, const std::set<size_t>& kept);

}  // namespace raykiln::compute
