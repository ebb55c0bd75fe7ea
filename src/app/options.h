#pragma once

#include <optional>
#include <set>

#include "io/scene_file.h"
#include "jobs/sequence.h"

namespace raykiln {

enum class Command { view, render, merge, info, devices };
enum class DenoiserChoice { best, oidn, builtin };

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
  bool trusts = false;

  std::vector<Path> outputs;
  std::optional<double> time_limit;
  std::optional<Typed<ivec4>> region;  ///< X, Y, width and height.
  std::optional<double> noise;
  std::set<std::string> layers;
  std::optional<DenoiserChoice> denoiser;
  std::optional<Path> checkpoint;
  std::optional<double> checkpoint_interval;
  std::optional<Typed<Part>> part;
  SequenceSettings sequence;
  bool skip_existing = false;
  int tile_rows = 0;  ///< 0 leaves it to each device.
  std::optional<int> max_texture_size;

  bool allow_partial = false;

  std::optional<double> quit_after;

  bool json = false;
};

}  // namespace raykiln
