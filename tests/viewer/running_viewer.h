#pragma once

#include <sys/wait.h>

#include <cstdio>
#include <functional>

#include "core/stopwatch.h"
#include "io/image_reader.h"
#include "support/programs.h"
#include "support/scratch_folder.h"
#include "support/virtual_display.h"
#include "viewer/edit/render_arguments.h"

namespace raykiln::viewer {

/// Tries until it succeeds, or until even a cold compiler on a busy machine would be done.
inline bool eventually(const std::function<bool()>& attempt) {
  for (const Stopwatch watch; watch.seconds() < 240; usleep(100'000))
    if (attempt()) return true;
  return false;
}

/// A shell command that runs the raykiln beside this test program in `folder`.
inline std::string raykiln_line(const ScratchFolder& folder, Words words, const Words& variables = {}) {
  words.insert(words.begin(), beside_this_program("raykiln"));
  words.insert(words.begin(), variables.begin(), variables.end());
  words.insert(words.begin(), {"env", "-C", folder.path(), "XDG_CONFIG_HOME=" + folder.path().string()});
  return shell_line(words) + " 2>" + shell_line({folder / "log"});
}

/// The real program in a window of 720 x 720, driven as a user would. Its image is 390 x 668.
class RunningViewer {
 public:
  RunningViewer(const ScratchFolder& folder, const Words& words, const Words& variables = {},
                const std::string& preferences = "")
      : folder_(folder) {
    ensure_display();
    folder.write("raykiln/viewer.txt", "window_width 720\nwindow_height 720\n" + preferences);
    folder.write("log", "");
    const std::string line = "exec " + raykiln_line(folder, words, variables);
    if (id_ = fork(); id_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      execlp("sh", "sh", "-c", line.c_str(), nullptr);
      _exit(127);
    }
    const std::string search = fmt::format("search --onlyvisible --all --pid {} --name raykiln", id_);
    if (!eventually([&] { return has_ended() || !(window_ = xdotool(search)).empty(); }) || has_ended())
      throw Error("no window came up: {}", log());
    send("windowfocus WINDOW mousemove --window WINDOW 100 600");
  }
  RunningViewer(const RunningViewer&) = delete;
  RunningViewer& operator=(const RunningViewer&) = delete;
  ~RunningViewer() {
    if (has_ended()) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  /// Runs xdotool, with the window's id for WINDOW, and returns the first line of its answer.
  std::string send(std::string words) const {
    for (size_t at = 0; (at = words.find("WINDOW")) != std::string::npos;) words.replace(at, 6, window_);
    return xdotool(words);
  }
  void signal(int number) const { kill(id_, number); }
  void click(int x, int y) const { send(fmt::format("mousemove --window WINDOW {} {} click 1", x, y)); }
  /// Into the slider at this height of the sidebar.
  void type_value(int y, const std::string& value) const {
    send(fmt::format("mousemove --window WINDOW 620 {} keydown ctrl click 1 keyup ctrl type {}", y, value));
    send("key Return");
  }
  bool has_unsaved_edits() const { return send("getwindowname WINDOW").find('*') != std::string::npos; }

  /// Takes numbered shots until one passes.
  bool shows(const std::function<bool(const FloatImage&)>& passes) {
    const Path shot = folder_ / "shot-0001.png";
    const auto attempt = [&] {
      if (has_ended()) return true;
      const bool is_there = exists(shot), is_good = is_there && passes(read_float_image(shot));
      if (is_there) remove(shot);
      if (!is_good) send("key grave sleep 0.3");
      return is_good;
    };
    remove(shot);
    return eventually(attempt) && !has_ended();
  }
  std::string log() const { return read_file(folder_ / "log"); }
  bool says(const std::string& text) {
    return eventually([&] { return has_ended() || log().find(text) != std::string::npos; }) && !has_ended();
  }

  bool has_ended() {
    has_ended_ = has_ended_ || waitpid(id_, &status_, WNOHANG) == id_;
    return has_ended_;
  }
  int exit_status() {
    return eventually([&] { return has_ended(); }) && WIFEXITED(status_) ? WEXITSTATUS(status_) : -1;
  }

 private:
  static std::string xdotool(const std::string& words) {
    FILE* answer = popen(("xdotool " + words).c_str(), "r");
    std::string line;
    for (int letter = 0; (letter = std::fgetc(answer)) != EOF && letter != '\n';) line += char(letter);
    pclose(answer);
    return line;
  }

  const ScratchFolder& folder_;
  pid_t id_ = 0;
  int status_ = 0;
  bool has_ended_ = false;
  std::string window_;
};

}  // namespace raykiln::viewer
