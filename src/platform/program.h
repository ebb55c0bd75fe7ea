#pragma once

#include <string>
#include <vector>

namespace raykiln::platform {

/// Call it first in `main`. It readies the standard streams, and returns the arguments after the program's
/// name, in UTF-8, with wildcards expanded as a POSIX shell would have.
std::vector<std::string> start_program(int argc, char** argv);

/// Call it before a window opens, and before any device is listed. On Windows it closes a console that was
/// made only for this program.
void prepare_for_window();

/// Shows why the program ends in a message box, if `prepare_for_window` has left it nowhere to print.
void show_last_error(const std::string& text);

/// Ends the process without running destructors. A signal handler may call it.
[[noreturn]] void exit_at_once(int status);

/// An empty value unsets it.
void set_environment_variable(const char* name, const std::string& value);

}  // namespace raykiln::platform
