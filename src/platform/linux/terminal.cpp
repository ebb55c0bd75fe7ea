#include "platform/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <tuple>

namespace raykiln::platform {

bool prints_to_terminal() { return isatty(STDERR_FILENO); }

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool can_ask_on_terminal() {
  // A job in the background would be stopped for reading.
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return isatty(STDIN_FILENO) && prints_to_terminal() && (foreground <= 0 || foreground == getpgrp());
}

void print_unbuffered(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

}  // namespace raykiln::platform
