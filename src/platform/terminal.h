#pragma once

#include <string_view>

namespace raykiln::platform {

/// Whether standard error is a terminal, which then takes ANSI sequences.
bool prints_to_terminal();
int terminal_columns();
/// Whether a user can answer there, on standard input.
bool can_ask_on_terminal();
/// To standard error, with no buffer or lock, so that a signal handler may call it.
void print_unbuffered(std::string_view text);

}  // namespace raykiln::platform
