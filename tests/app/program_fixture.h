#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/resources.h"
#include "scene/value.h"
#include "support/programs.h"
#include "support/scratch_folder.h"

namespace raykiln {

using testing::HasSubstr;

struct Finished {
  int status = -1;  ///< Negative if a signal killed it.
  std::string out, err;
};

/// The raykiln beside this test program, running in `folder` with no display.
class RunningProgram {
 public:
  /// `before` are variables as NAME=VALUE, and then perhaps a program that runs it.
  RunningProgram(const Path& folder, Words words, const Words& before = {}) {
    words.insert(words.begin(), beside_this_program("raykiln"));
    words.insert(words.begin(), before.begin(), before.end());
    words.insert(words.begin(), {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-C", folder,
                                 "XDG_CONFIG_HOME=" + folder.string()});
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, logs_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, logs_.write("err", "").c_str(), O_WRONLY, 0);
    const int failure = posix_spawnp(&id_, "env", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) throw Error("cannot start raykiln");
  }
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  ~RunningProgram() {
    send(SIGKILL);
    has_ended(0);
  }

  void send(int signal) {
    if (!has_ended(WNOHANG)) kill(id_, signal);
  }

  /// Returns once the condition holds, or the program has ended.
  void await(const std::function<bool()>& condition) {
    while (!condition() && !has_ended(WNOHANG)) usleep(20'000);
  }

  void await_message(std::string_view text) {
    await([&] { return read_file(logs_ / "err").find(text) != std::string::npos; });
  }

  Finished finish() {
    has_ended(0);
    return {WIFEXITED(status_) ? WEXITSTATUS(status_) : -WTERMSIG(status_), read_file(logs_ / "out"),
            read_file(logs_ / "err")};
  }

 private:
  bool has_ended(int wait_options) {
    if (id_ != 0 && waitpid(id_, &status_, wait_options) == id_) id_ = 0;
    return id_ == 0;
  }

  ScratchFolder logs_;
  pid_t id_ = 0;
  int status_ = 0;
};

class ProgramFixture : public testing::Test {
 protected:
  Finished run(const Words& words, const Words& before = {}) const {
    return RunningProgram(folder.path(), words, before).finish();
  }
  /// With what follows the command in a shell, such as a redirection.
  Finished run_in_shell(const Words& words, const std::string& following) const {
    return run(words, {"sh", "-c", "\"$@\" " + following, "sh"});
  }
  static std::string bundled(const std::string& name) { return data_folder() / "scenes" / (name + ".toml"); }

  ScratchFolder folder;
  const std::string cornell_box = bundled("cornell-box");
};

}  // namespace raykiln
