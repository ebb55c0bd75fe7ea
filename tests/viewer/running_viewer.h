#pragma once

#include <functional>
#include <thread>

#include "core/stopwatch.h"
#include "io/image_reader.h"
#include "scene/value.h"
#include "support/programs.h"
#include "support/scratch_folder.h"
#include "support/system.h"

namespace raykiln::viewer {

/// Tries until it succeeds, or until even a cold compiler on a busy machine would be done.
inline bool eventually(const std::function<bool()>& attempt) {
  for (const Stopwatch watch; watch.seconds() < 240;
       std::this_thread::sleep_for(std::chrono::milliseconds(100)))
    if (attempt()) return true;
  return false;
}

/// The raykiln beside this test program, in `folder`, whose file "log" gets its messages.
inline std::unique_ptr<Process> start_raykiln(const ScratchFolder& folder, Words words,
                                              Words variables = {}) {
  words.insert(words.begin(), program_beside_this("raykiln"));
  variables.push_back(fmt::format("{}={}", config_variable, folder.path().string()));
  return std::make_unique<Process>(
      words, Process::Setting{folder.path(), variables, folder / "printed", folder / "log"});
}

/// The real program in a window of 720 x 720, driven as a user would. Its image is 390 x 668.
class RunningViewer {
 public:
  RunningViewer(const ScratchFolder& folder, const Words& words, const Words& variables = {},
                const std::string& preferences = "")
      : folder_(folder) {
    ensure_display();
    folder.write("raykiln/viewer.txt", "window_width 720\nwindow_height 720\n" + preferences);
    process_ = start_raykiln(folder, words, variables);
    if (!eventually([&] { return has_ended() || !(window_ = process_->x_window()).empty(); }) || has_ended())
      throw Error("no window came up: {}", log());
    send("windowfocus WINDOW mousemove --window WINDOW 100 600");
  }

  /// Runs xdotool, with the window's id for WINDOW, and returns the first line of its answer.
  std::string send(std::string words) const {
    for (size_t at = 0; (at = words.find("WINDOW")) != std::string::npos;) words.replace(at, 6, window_);
    return xdotool(words);
  }
  void signal(Process::Request request) const { process_->send(request); }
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

  bool has_ended() const { return process_->has_ended(); }
  int exit_status() const {
    return eventually([&] { return has_ended(); }) ? process_->wait() : -1;
  }

 private:
  const ScratchFolder& folder_;
  std::unique_ptr<Process> process_;
  std::string window_;
};

}  // namespace raykiln::viewer
