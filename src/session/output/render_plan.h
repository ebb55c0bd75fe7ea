#pragma once

#include "document/assembler.h"
#include "session/output/sequence.h"
#include "session/output/sequence_output.h"
#include "session/output/views.h"
#include "session/render_job.h"

namespace raykiln {

/// What is wanted of a scene in files. docs/command-line.md explains each field under its option.
struct RenderRequest {
  std::vector<Path> outputs;
  std::optional<Region> region;
  std::optional<double> time_limit, noise;
  std::set<std::string> aovs;
  std::optional<DenoiserChoice> denoiser;
  std::optional<Path> checkpoint;
  std::optional<double> checkpoint_interval;
  std::optional<Part> part;
  SequenceSettings sequence;
  std::optional<Path> poses;
  bool skips_existing = false;
  std::optional<int> max_texture_size;  ///< The plan's SceneFiles must apply it to what they read.

  std::vector<Path> inputs;    ///< Files beyond those that the scene names, which no output may replace.
  std::optional<Path> report;  ///< A file that the caller will write, which no output may take.
};

/// Turns a request into a job for each frame.
class RenderPlan {
 public:
  /// Refuses what is wrong without the models. `files` must outlive it.
  RenderPlan(RenderRequest request, SceneDescription description, SceneFiles& files, Trust trust);

  /// It has no arguments or passes.
  const KernelSettings& kernel() const { return kernel_; }
  /// Trusts the folder of the scene whose kernel lacks consent, now and in later runs. Call it before `load`.
  void trust_scene();
  /// All files of the scene, once it is loaded.
  const FileSet& inputs() const { return inputs_; }
  const Region& region() const { return region_; }

  /// Loads the models, and finds the frames that are left to render. The rest needs this first.
  void load();
  const Assembly& assembly() const { return assembly_; }
  size_t jobs() const { return frames_.size(); }
  RenderJob job(size_t index);
  std::unique_ptr<SequenceOutput> output() const;
  /// If they are asked for. They are those of all frames, whichever of them this run renders.
  void write_poses();

 private:
  bool shares_samples() const { return request_.part && !sequence_.has_steps(); }
  FrameFiles files_for(const Frame& frame) const;
  void check_files() const;
  /// A camera that nobody placed must show the model from all sides.
  void frame_turntable();
  void resolve_cameras();
  void turn_to_camera(size_t index);
  Scene scene_of(const Frame& frame);
  /// What the frame's flow leads to.
  Scene scene_after(const Frame& frame);
  /// What all frames have in common. Its scene has only the kernel.
  RenderJob common_job() const;
  Fingerprint fingerprint_of(const Frame& frame);

  RenderRequest request_;
  SequenceSettings sequence_;
  std::optional<Views> views_;
  SceneDescription description_;
  SceneFiles& files_;
  Trust trust_;
  std::optional<SceneAssembler> assembler_;
  FileSet inputs_;
  KernelSettings kernel_;
  RenderSettings settings_;
  Region region_;
  Assembly assembly_;
  std::vector<Frame> frames_;
  Words camera_choices_;  ///< For each of the sequence's cameras, the name or index that picks it.
  std::vector<Camera> view_cameras_;
  std::optional<size_t> camera_;
  std::optional<Fingerprint> scene_fingerprint_;
};

}  // namespace raykiln
