#pragma once

// What tests need of the system, with a source in linux/ and in windows/.

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/filesystem.h"
#include "platform/system.h"

namespace raykiln {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

/// The variable that names the folder for settings.
inline constexpr const char* config_variable = on_windows ? "APPDATA" : "XDG_CONFIG_HOME";

inline std::vector<std::string> gl_interfaces() {
  return on_windows ? std::vector<std::string>{"wgl"} : std::vector<std::string>{"glx", "egl"};
}

bool is_under_wine();
inline constexpr const char* no_crash_under_wine =
    "PoCL's threads are not Wine's, so no handler sees them fault";

/// False where there are no symbolic links: under Wine, and on Windows outside its developer mode.
inline bool make_link(const Path& target, const Path& link) {
  std::error_code failure;
  create_symlink(target, link, failure);
  if (failure && !on_windows) throw std::system_error(failure);
  return is_symlink(link, failure);
}

/// Sets a variable of the environment while it lives. An empty value unsets it.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value)
      : name_(name), earlier_(platform::environment_variable(name)) {
    set(value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(earlier_); }

 private:
  void set(const std::string& value) const;

  const char* name_;
  std::string earlier_;
};

void cap_this_process(size_t bytes, int seconds);

/// Where DISPLAY is not set, starts an Xvfb that ends with this process, and sets DISPLAY to it.
void ensure_display();
/// Runs xdotool on that display, and returns the first line of its answer. Wine can do that too.
std::string xdotool(const std::string& words);

/// Another program. It is killed when this goes.
class Process {
 public:
  enum class Request { interrupt, terminate, kill };
  static constexpr int killed = -9;

  struct Setting {
    Path folder;
    /// As NAME=VALUE. On Windows too, LD_PRELOAD names a library to load first.
    std::vector<std::string> variables;
    Path out, err;  ///< Files, which it makes anew.
  };

  Process(const std::vector<std::string>& words, const Setting& setting);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    send(Request::kill);
    wait();
  }

  int id() const { return id_; }
  /// The number by which X knows its visible window; empty if it has none yet.
  std::string x_window() const;
  void send(Request request);
  /// Its exit status, which is negative if a signal or a crash ended it.
  int wait() { return status(true).value_or(killed); }
  bool has_ended() { return status(false).has_value(); }

 private:
  std::optional<int> status(bool waits);

  int id_ = 0;
  std::shared_ptr<void> handle_;
  std::optional<int> status_;
};

}  // namespace raykiln
