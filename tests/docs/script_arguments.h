#pragma once

#include "core/files.h"
#include "scene/value.h"

namespace raykiln::docs {

/// Whether the word names one of the checkout's scripts or benchmarks.
bool is_script(const std::string& word);

/// Throws unless the script exists and takes these arguments. Scripts install packages, take minutes or need
/// outside data, so none does its work.
void check_script(const std::string& script, const Words& arguments);

}  // namespace raykiln::docs
