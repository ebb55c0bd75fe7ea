#pragma once

#include "app/options.h"
#include "io/file_cache.h"
#include "jobs/studio.h"
#include "scene/assembler.h"

namespace raykiln {

/// Turns the options of `render` into an assignment for each picture.
class RenderPlan {
 public:
  /// Reads the scene file, and refuses what is wrong without the models.
  explicit RenderPlan(const Options& options);

  const KernelSettings& kernel() const { return kernel_; }
  const Region& region() const { return region_; }
  bool shares_samples() const { return options_.part && !options_.sequence.frames; }

  /// Loads the models, and returns the takes that are left to render.
  std::vector<Take> load();
  const Assembly& assembly() const { return assembly_; }

  std::vector<Path> outputs_of(const Take& take) const;
  /// Also gives the metadata that is known beforehand.
  std::pair<Assignment, ImageMetadata> assign(const Take& take);

 private:
  void refuse_what_kernels_cannot_do() const;
  void check_files(const std::vector<Take>& takes) const;
  /// A camera that nobody placed must show the model from all sides.
  void frame_turntable();
  void resolve_cameras();
  void turn_to_camera(size_t index);
  SamplingGoal goal() const;
  std::string fingerprint_of(const Take& take);

  const Options& options_;
  SequenceSettings sequence_;
  SceneDescription description_;
  FileCache files_;
  SceneAssembler assembler_{files_};
  KernelSettings kernel_;
  RenderSettings settings_;
  Region region_;
  Assembly assembly_;
  std::optional<size_t> camera_;
  std::string scene_fingerprint_;
};

}  // namespace raykiln
