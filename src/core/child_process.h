#pragma once

#include <sys/types.h>
#include <string>
#include <vector>

namespace raykiln {

/// Starts a program from the PATH, in a process group of its own so that Ctrl-C does not reach it. `input`
/// and `output` are descriptors, or -1 for none. Returns 0 or an errno.
using ChildStarter = int (*)(std::vector<std::string> words, int input, int output, pid_t& child);

/// Null in a library, which must start no process. A program sets it before it has other threads.
inline ChildStarter start_child = nullptr;

}  // namespace raykiln
