#pragma once

#include <optional>

#include "io/scene_file.h"

namespace raykiln {

enum class Command { view, render, info, devices };

/// An option's value, and the words that gave it, for messages.
template <class T>
struct Typed {
  T value;
  std::string words;
};

/// What the command line asks for.
struct Options {
  Command command = Command::view;
  std::vector<Path> inputs;
  std::vector<Override> overrides;  ///< The options that stand for keys, and then each `--set`.
  std::string device = "auto";
  std::optional<int> threads;
  std::optional<Path> stats;
  bool quiet = false;

  std::vector<Path> outputs;
  std::optional<double> time_limit;
  std::optional<Typed<ivec4>> region;  ///< X, Y, width and height.

  std::optional<double> quit_after;

  bool json = false;
};

}  // namespace raykiln
