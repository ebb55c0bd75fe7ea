#pragma once

#include "core/files.h"

// Where --stats goes: a file, or a stream such as /dev/stdout or a pipe.
namespace raykiln {

/// Throws now what `write_stats` would throw after the work.
void check_stats_file(const Path& target, const FileSet& inputs);
void write_stats(const Path& target, std::string_view json, const FileSet& inputs);

}  // namespace raykiln
