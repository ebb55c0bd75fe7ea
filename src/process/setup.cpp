#include "process/setup.h"

#include <unistd.h>

#include <fcntl.h>
#include <spawn.h>
#include <cstdio>
#include <cstdlib>

#include "core/child_process.h"
#include "core/log.h"
#include "core/parallel.h"
#include "core/permissions.h"

namespace raykiln::process {
namespace {

void print_to_stderr(log::Level level, std::string_view lines) {
  const char* prefix = level == log::Level::error     ? "error: "
                       : level == log::Level::warning ? "warning: "
                                                      : "";
  // On a terminal, a progress bar may stand on this line.
  const char* erase = isatty(STDERR_FILENO) ? "\r\x1b[K" : "";
  std::fputs(fmt::format("{}{}{}\n", erase, prefix, lines).c_str(), stderr);
}

int spawn_child(std::vector<std::string> words, int input, int output, pid_t& child) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const int given = stream == STDIN_FILENO ? input : output;
    given >= 0 ? posix_spawn_file_actions_adddup2(&files, given, stream)
               : posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int failure = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return failure;
}

}  // namespace

void set_up_program() {
  log::set_sink(print_to_stderr);
  set_permission(Permission::global_thread_pools, true);
  start_child = spawn_child;
}

void limit_all_threads(int count) {
  limit_threads(count);
  // PoCL's name for it before version 4, and from then on.
  for (const char* variable : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"})
    setenv(variable, std::to_string(count).c_str(), 1);
}

}  // namespace raykiln::process
