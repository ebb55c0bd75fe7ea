#pragma once

namespace raykiln {

/// From now on, Ctrl-C and a request to terminate end the program at once, with status 130 or 143.
void exit_on_stop_signals();

/// While it lives, they are only noted, so that the work so far can be saved.
class DeferredStop {
 public:
  DeferredStop();
  ~DeferredStop() { exit_on_stop_signals(); }
  DeferredStop(const DeferredStop&) = delete;
  DeferredStop& operator=(const DeferredStop&) = delete;

  bool is_requested() const { return exit_status() != 0; }
  /// 130, 143, or 0 if no signal has come.
  int exit_status() const;
};

}  // namespace raykiln
