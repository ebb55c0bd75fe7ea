#pragma once

#include <utility>

#include "render/custom/custom_renderer.h"
#include "render/denoise/denoiser.h"
#include "render/denoise/inspector.h"
#include "render/path/path_tracer.h"
#include "viewer/file_watch.h"
#include "viewer/notices.h"
#include "viewer/task.h"

namespace raykiln::viewer {

/// A renderer, with the kernels that work beside it.
struct RenderKit {
  Scene scene;  ///< The latest that it can take at once.
  std::unique_ptr<Renderer> renderer;
  // One of these two is the renderer.
  PathTracer* tracer = nullptr;
  CustomRenderer* custom = nullptr;
  const DeviceScene* device_scene = nullptr;  ///< A plain kernel has none, and so no inspector.
  std::optional<Inspector> inspector;
  std::optional<Guides> guides;
  std::optional<Denoiser> denoiser;
};

/// Keeps a renderer that fits the scene and the kernel's files. Trees are built and kernels compiled in the
/// background; meanwhile, and if that fails, the last good renderer goes on.
class RendererKeeper {
 public:
  enum class News { none, scene, renderer };

  RendererKeeper(compute::Device& device, GeometryCache& cache, Notices& notices, const Wake& wake);

  /// `revision` differs whenever `scene` does. The device must have finished the kit's work.
  News update(const Scene& scene, uint64_t revision);

  /// Null until the first is built.
  RenderKit* kit() const { return kit_.get(); }
  /// Whether the kit has the whole scene, and not only its camera.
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
  /// When the kernel's files were saved, if the kit has been renewed for that since the last call.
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
  Notices& notices_;
  std::unique_ptr<RenderKit> kit_;
  std::optional<uint64_t> revision_;
  bool is_current_ = false;

  std::string problem_;
  bool has_device_failure_ = false;
  std::optional<Scene> attempted_;  ///< Building for this is under way, or has failed.
  std::vector<Path> failed_files_;
  FileWatch watch_{0.04};
  std::optional<FileWatch::Time> save_time_, reload_time_;
  Task<std::unique_ptr<RenderKit>> building_;
  Task<std::unique_ptr<compute::Program>> compiling_;
};

}  // namespace raykiln::viewer
