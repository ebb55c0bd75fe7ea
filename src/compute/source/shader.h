#pragma once

#include "compute/controls.h"
#include "compute/program.h"

namespace raykiln {

/// A material shader, ready to become part of any program that shades.
struct Shader {
  std::string code;                     ///< With its own includes, and with names that no other shader has.
  std::string entry;                    ///< What its function `shade` is called there.
  std::vector<KernelControl> controls;  ///< Its parameters after the scene and the surface.
  std::vector<Path> files;              ///< As Program::files.
  fs::file_time_type modified;          ///< The newest of them.
  compute::SourceWords words;

  bool mentions(std::string_view word) const { return words.contains(word); }
};

/// It reads the signature. Other faults show when a program is built with it.
Shader read_shader(const compute::ProgramSource& source);

}  // namespace raykiln
