#pragma once

#include <set>

#include "session/film/fingerprint.h"
#include "session/film/metadata.h"

namespace raykiln {

/// When an image is complete: at whichever comes first.
struct SamplingGoal {
  int samples = 1;
  std::optional<double> seconds;  ///< It stops at the nearest whole sample, and never before the first.
  std::optional<double> noise;
};

/// The values of `--aov`.
inline constexpr std::array<std::string_view, 10> aov_names{"albedo",     "normal",   "depth", "position",
                                                            "object",     "material", "flow",  "cryptomatte",
                                                            "components", "lights"};

enum class DenoiserChoice { best, oidn, builtin };

/// What is wanted of one image.
struct RenderJob {
  /// All of the scene's image, with its count of samples.
  static RenderJob whole(Scene scene);

  Scene scene;
  SampleRange range;
  SamplingGoal goal;
  std::set<std::string> aovs;         ///< Among `aov_names`.
  std::shared_ptr<const Scene> next;  ///< The frame that the flow leads to, if that is among them.
  std::optional<DenoiserChoice> denoiser;
  /// Above 0, the result keeps its film and the guides of up to so many samples, for a later merge.
  int part_guide_samples = 0;
  std::optional<Path> checkpoint;
  std::optional<double> checkpoint_interval;  ///< Absent: soon at first, and then every minute.
  Fingerprint fingerprint;                    ///< Of the checkpoint.
  std::map<std::string, SaveTarget> saves;    ///< As `save_targets`.
  bool follows_gap = false;                   ///< Frames of its sequence before it were left out.
  ImageMetadata metadata;                     ///< Beyond that of `describe_view`.

  bool has_light_layers() const { return aovs.contains("components") || aovs.contains("lights"); }
  bool needs_film() const { return denoiser || part_guide_samples > 0; }
};

/// Throws a UsageError if the job asks its kernel for what that cannot give.
void check_kernel_supports(const RenderJob& job);

}  // namespace raykiln
