#pragma once

#include "app/outputs.h"
#include "io/file_cache.h"
#include "jobs/studio.h"
#include "scene/assembler.h"

namespace raykiln {

/// Turns the options of `render` into an assignment for each picture.
class RenderPlan {
 public:
  /// Reads the scene file, and refuses what is wrong without the models.
  explicit RenderPlan(const Options& options);

  /// It has no arguments or passes.
  const KernelSettings& kernel() const { return kernel_; }
  /// Trusts the folder of the scene whose kernel lacks consent, now and in later runs. Call it before `load`.
  void trust_scene();
  /// All files of the scene, once it is loaded.
  const FileSet& inputs() const { return inputs_; }
  const Region& region() const { return region_; }
  bool shares_samples() const { return options_.part && !options_.sequence.frames; }

  /// Loads the models, and returns the takes that are left to render.
  std::vector<Take> load();
  const Assembly& assembly() const { return assembly_; }

  PictureFiles outputs_of(const Take& take) const;
  /// Also gives the metadata that is known beforehand.
  std::pair<Assignment, ImageMetadata> assign(const Take& take);

 private:
  void refuse_what_kernels_cannot_do() const;
  void check_files() const;
  /// A camera that nobody placed must show the model from all sides.
  void frame_turntable();
  void resolve_cameras();
  void turn_to_camera(size_t index);
  SamplingGoal goal() const;
  Fingerprint fingerprint_of(const Take& take);

  const Options& options_;
  SequenceSettings sequence_;
  SceneDescription description_;
  FileCache files_;
  Trust trust_;
  std::optional<SceneAssembler> assembler_;
  FileSet inputs_;
  KernelSettings kernel_;
  RenderSettings settings_;
  Region region_;
  Assembly assembly_;
  Words camera_choices_;  ///< For each of the sequence's cameras, the `camera.name` that picks it.
  std::optional<size_t> camera_;
  std::optional<Fingerprint> scene_fingerprint_;
};

}  // namespace raykiln
