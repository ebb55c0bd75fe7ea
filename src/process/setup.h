#pragma once

// What only the owner of a process may do to it. Programs link this folder, and the libraries do not.
namespace raykiln::process {

/// Sends the log to standard error, and grants every Permission.
void set_up_program();

/// Caps the host's worker threads, and those of CPU devices. Call it before any device is listed.
void limit_all_threads(int count);

}  // namespace raykiln::process
