

#include "app/command_line.h"
#include "app/commands.h"
#include "app/reports.h"
#include "app/stop_signal.h"
#include "core/log.h"
#include "platform/program.h"
#include "process/setup.h"

namespace raykiln {
namespace {

int fail(const std::exception& error, int status) {
  log::error(error);
  platform::show_last_error(log::printable(error));
  return status;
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
  const std::vector<std::string> arguments = platform::start_program(argc, argv);
  process::set_up_program();
  exit_on_stop_signals();
  try {
    const auto options = parse_command_line(arguments);
    const int status = options ? run_command(*options) : 0;
    flush_output();
    return status;
  } catch (const UsageError& error) {
    return fail(error, 2);
  } catch (const std::bad_alloc&) {
    return fail(Error("out of memory"), 1);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
