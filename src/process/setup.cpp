#include "process/setup.h"

#include <cstdio>

#include "core/child_process.h"
#include "core/log.h"
#include "core/parallel.h"
#include "core/permissions.h"
#include "platform/program.h"
#include "platform/terminal.h"

namespace raykiln::process {
namespace {

void print_to_stderr(log::Level level, std::string_view lines) {
  const char* prefix = level == log::Level::error     ? "error: "
                       : level == log::Level::warning ? "warning: "
                                                      : "";
  // On a terminal, a progress bar may stand on this line.
  const char* erase = platform::prints_to_terminal() ? "\r\x1b[K" : "";
  std::fputs(fmt::format("{}{}{}\n", erase, prefix, lines).c_str(), stderr);
}

}  // namespace

void set_up_program() {
  log::set_sink(print_to_stderr);
  set_permission(Permission::global_thread_pools, true);
  start_child = platform::start_process;
}

void limit_all_threads(int count) {
  limit_threads(count);
  // PoCL's name for it before version 4, and from then on.
  for (const char* variable : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"})
    platform::set_environment_variable(variable, std::to_string(count));
}

}  // namespace raykiln::process
