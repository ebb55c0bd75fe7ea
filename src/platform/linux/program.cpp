#include "platform/program.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace raykiln::platform {

std::vector<std::string> start_program(int argc, char** argv) {
  // A file would take the number of a closed stream, and get what is printed there. Printing to a closed
  // standard output must still fail.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  // A limit on file sizes, or a log that nobody reads any more, must not end a render.
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
  return {argv + 1, argv + argc};
}

void prepare_for_window() {
  // Blocks from this size go back to the system when freed. Left alone, glibc raises it to 32 MiB, and the
  // buffers of earlier scenes and window sizes then fragment the heap.
  constexpr int smallest_mapped_bytes = 128 << 10;
  mallopt(M_MMAP_THRESHOLD, smallest_mapped_bytes);
}

void show_last_error(const std::string&) {}

void exit_at_once(int status) { _exit(status); }

void set_environment_variable(const char* name, const std::string& value) {
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
}

}  // namespace raykiln::platform
