#pragma once

#include "session/session.h"

namespace raykiln {

struct MergeRequest {
  std::vector<Path> parts, outputs;
  std::optional<DenoiserChoice> denoiser;
  bool allows_partial = false;  ///< Parts may be missing or incomplete.
};

/// Joins the parts of one render, and writes the whole.
void merge_to_files(Session& session, const MergeRequest& request);

}  // namespace raykiln
