#pragma once

#include "core/digest.h"
#include "document/assembler.h"

namespace raykiln {

struct Fingerprint {
  /// Stands for the keys given, and for the names and contents of the files read. It leaves out `spp`,
  /// exposure, tone mapping and where the files are. It takes nothing that the program works out, so it is
  /// the same on every machine and in every release.
  std::string contents;
  /// Stands for the rest: which folder holds which of a model's files, what a kernel includes, and the
  /// film's gain where glass shows a backdrop. It is
  /// empty if there is nothing to tell, and unknown for checkpoints and parts from raykiln 0.1.0.
  std::string details;

  /// The same scene, with more said about the render.
  Fingerprint with(std::string_view more) const {
    return {digest(contents + " " + std::string(more)), details};
  }
  /// Both as one digest.
  std::string whole() const { return details.empty() ? contents : digest(contents + details); }
};

/// Stands for all that decides a render's samples.
Fingerprint scene_fingerprint(const SceneDescription& description, const Assembly& assembly);

}  // namespace raykiln
