#pragma once

#include "compute/device_info.h"
#include "compute/errors.h"
#include "compute/program.h"

namespace raykiln::compute {

/// A program as one text, which is what compilers get and what the cache's key covers.
struct ExpandedSource {
  std::string name;
  std::string text;                   ///< With the defines first, and #line directives for true places.
  std::vector<Path> files;            ///< As Program::files.
  std::vector<std::string> built_in;  ///< The names of the built-in files in it, such as "kernels/raykiln.h".
  bool is_built_in = false;           ///< Whether all of its code is.
  SourceWords words;                  ///< As Program::words.
  bool runs_in_bands = false;         ///< As Program::runs_in_bands.

  BuildError failure(std::string_view log) const { return {name, log, files, is_built_in}; }
};

/// Conditions are not evaluated, since only the compiler knows all macros: includes are expanded in every
/// branch. One that names no file of ours is left to the compiler, which may know it or skip it. Where
/// includes are confined, the compiler is left only the headers of the CUDA toolkit.
ExpandedSource expand_includes(const ProgramSource& source, Backend backend);

/// The same, for a text that will become part of another program. Includes of built-in headers are dropped.
ExpandedSource expand_own_includes(const ProgramSource& source);

}  // namespace raykiln::compute
