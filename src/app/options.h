#pragma once

#include "io/scene_file.h"
#include "session/output/render_plan.h"
#include "session/session.h"

namespace raykiln {

enum class Command { view, render, merge, compare, info, devices };

/// What the command line asks for.
struct Options {
  Command command = Command::view;
  std::vector<Path> inputs;
  std::vector<Override> overrides;  ///< The options that stand for keys, and then each `--set`.
  SessionSettings session;
  RenderRequest render;
  std::optional<Path> stats;
  std::optional<double> quit_after;
  bool quiet = false;
  bool trusts = false;
  bool allow_partial = false;
  bool json = false;
};

}  // namespace raykiln
