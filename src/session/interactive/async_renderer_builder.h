#pragma once

#include <utility>

#include "core/file_watch.h"
#include "core/task.h"
#include "session/display_driver.h"
#include "session/pipeline.h"

namespace raykiln {

/// Keeps a renderer that fits the scene and the kernel's files. BVHs are built and kernels compiled in the
/// background; meanwhile, and if that fails, the last good renderer goes on.
class AsyncRendererBuilder {
 public:
  enum class Update { none, scene, renderer };

  AsyncRendererBuilder(compute::Device& device, GeometryCache& cache, DisplayDriver& display);

  /// `revision` differs whenever `scene` does. The device must have finished the pipeline's work.
  Update update(const Scene& scene, uint64_t revision);

  /// The next scene is another one altogether, so it gets a pipeline of its own unless it is a quick change.
  void forget_scene() { wants_new_pipeline_ = true; }
  /// Call it once the scene has had an image. It starts, in the background, what makes later images faster.
  void work_ahead();

  /// Null until the first is built.
  RenderPipeline* pipeline() const { return pipeline_.get(); }
  /// The latest scene that the pipeline can take at once.
  const Scene& scene() const { return scene_; }
  /// Whether the pipeline has the whole scene, and not only its camera.
  bool is_current() const { return is_current_; }
  bool is_busy() const { return building_.is_pending() || compiling_.is_pending(); }
  /// Whether a thread is still at it, whereas `is_busy` lasts until `update` has taken the result.
  bool is_working() const;
  /// Whether a call to the device could wait for the compiler.
  bool blocks_device() const;
  std::string activity() const;
  /// Why the scene has no renderer of its own; or nothing.
  const std::string& problem() const { return problem_; }
  /// Whether building has failed since the last call, through a fault of the device or its compiler.
  bool take_device_failure() { return std::exchange(has_device_failure_, false); }
  /// When the kernel's files were saved, if the pipeline has been renewed for that since the last call.
  std::optional<FileWatch::Time> take_reload_time() { return std::exchange(reload_time_, std::nullopt); }

 private:
  bool has_large_new_map(const Scene& scene) const;
  bool can_take(const Scene& scene) const;
  void start_building(const Scene& scene);
  bool take_built(const Scene& scene);
  bool take_compiled();
  void renew_watch();
  template <class Action>
  bool attempt(const Action& action);

  compute::Device& device_;
  GeometryCache& cache_;
  DisplayDriver& display_;
  std::unique_ptr<RenderPipeline> pipeline_;
  Scene scene_;
  std::optional<uint64_t> revision_;
  bool is_current_ = false, wants_new_pipeline_ = false;

  std::string problem_;
  bool has_device_failure_ = false;
  std::optional<Scene> attempted_;  ///< Building for this is under way, or has failed.
  std::vector<Path> failed_files_;
  FileWatch watch_{0.02};
  std::optional<FileWatch::Time> save_time_, reload_time_;
  /// It gives null if it has only prepared the present pipeline.
  Task<std::unique_ptr<RenderPipeline>> building_;
  Task<std::unique_ptr<compute::Program>> compiling_;
  Task<void> compiling_ahead_{nullptr};
  bool may_compile_ahead_ = true;
};

}  // namespace raykiln
