#pragma once

#include <gmock/gmock.h>

#include <thread>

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
    const auto runner = std::ranges::find_if(
        before, [](const std::string& word) { return word.find('=') == std::string::npos; });
    Words variables{"DISPLAY=", "WAYLAND_DISPLAY=", fmt::format("{}={}", config_variable, folder.string())};
    variables.insert(variables.end(), before.begin(), runner);
    words.insert(words.begin(), program_beside_this("raykiln"));
    words.insert(words.begin(), runner, before.end());
    process_ =
        std::make_unique<Process>(words, Process::Setting{folder, variables, logs_ / "out", logs_ / "err"});
  }

  void send(Process::Request request) { process_->send(request); }

  /// Returns once the condition holds, or the program has ended.
  void await(const std::function<bool()>& condition) {
    while (!condition() && !process_->has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }

  void await_message(std::string_view text) {
    await([&] { return read_file(logs_ / "err").find(text) != std::string::npos; });
  }

  Finished finish() { return {process_->wait(), read_file(logs_ / "out"), read_file(logs_ / "err")}; }

 private:
  ScratchFolder logs_;
  std::unique_ptr<Process> process_;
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
