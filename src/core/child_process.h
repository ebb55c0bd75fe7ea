#pragma once

#include "platform/child_process.h"

namespace raykiln {

/// Null in a library, which must start no process. A program sets it before it has other threads.
inline decltype(&platform::start_process) start_child = nullptr;

}  // namespace raykiln
