#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "app/command_line.h"
#include "app/commands.h"
#include "app/reports.h"
#include "app/stop_signal.h"
#include "core/log.h"
#include "process/setup.h"

namespace raykiln {
namespace {

/// A file would take the number of a closed stream, and get what is printed there. Printing to a closed
/// standard output must still fail.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
}

int run_command(const Options& options) {
  if (options.quiet) log::set_threshold(log::Level::error);
  if (options.session.threads) process::limit_all_threads(*options.session.threads);
  switch (options.command) {
    case Command::view:
      return view_command(options);
    case Command::render:
      return render_command(options);
    case Command::merge:
      return merge_command(options);
    case Command::compare:
      return compare_command(options);
    case Command::info:
      return info_command(options);
    case Command::devices:
      return devices_command(options);
  }
  return 1;
}

}  // namespace
}  // namespace raykiln

int main(int argc, char** argv) {
  using namespace raykiln;
  fill_closed_streams();
  process::set_up_program();
  exit_on_stop_signals();
  // A limit on file sizes, or a log that nobody reads any more, must not end a render.
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
  try {
    const auto options = parse_command_line({argv + 1, argv + argc});
    const int status = options ? run_command(*options) : 0;
    flush_output();
    return status;
  } catch (const UsageError& error) {
    log::error(error);
    return 2;
  } catch (const std::bad_alloc&) {
    log::write(log::Level::error, "out of memory");
  } catch (const std::exception& error) {
    log::error(error);
  }
  return 1;
}
