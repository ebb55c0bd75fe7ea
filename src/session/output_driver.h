#pragma once

#include "session/render_result.h"

namespace raykiln {

/// Takes a session's finished images: to files, or to arrays.
class OutputDriver {
 public:
  virtual ~OutputDriver() = default;

  /// Called once for each job that took a sample, even if it was stopped. It runs on a thread of its own
  /// while later jobs render, and calls may overlap. What it throws ends the render.
  virtual void write(size_t job, RenderResult result) = 0;
};

}  // namespace raykiln
