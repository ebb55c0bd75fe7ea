#pragma once

#include <utility>

#include "core/file_watch.h"
#include "core/task.h"
#include "session/display_driver.h"
#include "session/pipeline.h"

namespace raykiln {

/// Keeps a renderer that fits the scene and the kernel's files. Trees are built and kernels compiled in the
/// background; meanwhile, and if that fails, the last good renderer goes on.
class AsyncRendererBuilder {
 public:
  enum class News { none, scene, renderer };

  AsyncRendererBuilder(compute::Device& device, GeometryCache& cache, DisplayDriver& display);

  /// `revision` differs whenever `scene` does. The device must have finished the pipeline's work.
  News update(const Scene& scene, uint64_t revision);

  /// Null until the first is built.
  RenderPipeline* pipeline() const { return pipeline_.get(); }
  /// The latest scene that the pipeline can take at once.
  const Scene& scene() const { return scene_; }
  /// Whether the pipeline has the whole scene, and not only its camera.
  bool is_current() const { return is_current_; }
  bool is_busy() const { return building_.is_pending() || compiling_.is_pending(); }
  /// Whether a thread is still at it, whereas `is_busy` lasts until `update` has taken the result.
  bool is_working() const { return building_.is_running() || compiling_.is_running(); }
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
  bool is_current_ = false;

  std::string problem_;
  bool has_device_failure_ = false;
  std::optional<Scene> attempted_;  ///< Building for this is under way, or has failed.
  std::vector<Path> failed_files_;
  FileWatch watch_{0.04};
  std::optional<FileWatch::Time> save_time_, reload_time_;
  Task<std::unique_ptr<RenderPipeline>> building_;
  Task<std::unique_ptr<compute::Program>> compiling_;
};

}  // namespace raykiln
