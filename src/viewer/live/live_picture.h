#pragma once

#include "display/shared.h"
#include "render/pacer.h"
#include "viewer/live/renderer_keeper.h"
#include "viewer/live/resolution.h"
#include "viewer/live/shared_vertices.h"

namespace raykiln::viewer {

enum class ViewMode { picture, albedo, normal, depth, noise };

struct PictureRequest {
  ivec2 size{1};  ///< Of the area that it fills, in pixels.
  ViewMode mode = ViewMode::picture;
  bool denoises = true;
  const Marks* marks = nullptr;
  LiveInputs live;              ///< The mouse is in pixels of `size`.
  bool is_paused = false;       ///< The device is left alone.
  bool is_resting = false;      ///< A picture gets no more samples than its first.
  bool only_picks = false;      ///< No picture is wanted.
  bool draws_vertices = false;  ///< GL is to draw the meshes that deform.
  bool is_in_use = false;       ///< Somebody is working, so short slices matter more than speed.
  bool is_profiled = false;
};

/// The textures of one size of picture.
struct Canvas {
  std::unique_ptr<display::SharedTexture> frame, marks;
};

/// A finished picture in GL textures. They stay as they are until the next one.
struct ShownPicture {
  std::shared_ptr<Canvas> canvas;
  GLuint frame = 0, marks = 0;  ///< `marks` is 0 where nothing is marked.
  ivec2 size{0};
  ViewMode mode = ViewMode::picture;
  uint64_t revision = 0;  ///< Of the scene that it shows.
  bool is_first = false;  ///< Since the scene changed.
  bool is_denoised = false;
};

struct PictureStats {
  RenderStats render;  ///< Read from the device only while profiling, and by `final_stats`.
  int samples = 0;
  ivec2 size{0};
  double seconds = 0;  ///< Since the restart, until the last work was done.
  double rays_per_second = 0;
  std::optional<double> reload_seconds;         ///< From the last saving of a kernel to its picture.
  std::map<std::string, double> stage_seconds;  ///< Of a batch, smoothed.
};

/// The picture in the window, and the device that makes it. Work is queued in batches of a measured length,
/// and the device is touched only between them, so that the window never waits for long.
class LivePicture {
 public:
  LivePicture(std::unique_ptr<compute::Device> device, GeometryCache& cache, Notices& notices,
              const Wake& wake);

  /// Takes up finished work and queues more. Returns whether `shown` is new.
  bool update(const Scene& scene, uint64_t revision, const PictureRequest& request);
  /// The next scene is another one altogether, so the present renderer is not to stand in for its own.
  void forget_scene();
  /// How soon `update` has more to do, unless it wakes the window first. None: only files need watching.
  std::optional<double> seconds_to_next_work() const;

  const SharedVertices& vertices() const { return vertices_; }
  const ShownPicture& shown() const { return shown_; }
  /// Whether the picture keeps the scene's own size, because the kernel's grid is fixed.
  bool has_fixed_size() const;
  bool is_finished() const { return is_finished_ && !batch_; }
  bool is_live() const;
  /// Whether it could not go without waiting. After a fault, NVIDIA's OpenCL never lets go of the device.
  bool is_busy() const { return keeper_.is_working() || waiting_.is_running() || has_faulted_; }
  bool has_faulted() const { return has_faulted_; }
  const std::string& problem() const { return problem_.empty() ? keeper_.problem() : problem_; }
  /// Whether the device has failed since the last call, before it gave any picture.
  bool take_failure_to_start();
  std::string activity() const;

  /// `place` runs from 0 to 1. The answer comes with a later `update`.
  void pick(vec2 place) { wanted_pick_ = place; }
  std::optional<RkPick> take_pick() { return std::exchange(picked_, std::nullopt); }

  compute::Device& device() const { return *device_; }
  const RenderKit* kit() const { return keeper_.kit(); }
  bool is_current() const { return keeper_.is_current(); }
  const PictureStats& stats() const { return stats_; }
  /// Waits for the device, unless it is stuck.
  PictureStats final_stats();

 private:
  /// Work on the device's queue.
  struct Batch {
    std::shared_ptr<compute::Event> start, end;
    std::optional<ShownPicture> picture;
    bool has_pick = false, has_traced = false;
    uint64_t paced_pixels = 0;  ///< Of a whole picture, whose time the governor is told.
  };
  /// How far the present picture has come.
  struct Progress {
    uint64_t paths = 0;
    int marked_rows = 0, inspected_rows = 0;
    int presented_samples = 0;
    int denoiser_steps = 0;                     ///< Of a picture that is not yet whole.
    std::optional<uint64_t> profiled_rays = 0;  ///< None after a batch that was not profiled.
    bool is_new = true;
    bool has_new_marks = false;
    Stopwatch since_restart, since_presenting;
  };

  void step(const Scene& scene, uint64_t revision, const PictureRequest& request);
  bool await_batch();
  void close_batch();
  void show(Batch& batch);
  void profile(double seconds);

  void take_changes(const PictureRequest& request, RendererKeeper::News news);
  void restart(int level, Denoiser::Past past);
  void queue_batch();
  void queue_work(Batch& batch);
  /// Draws more of the texture's rows, and returns whether that was all of them.
  bool sweep(Inspector::Quantity quantity, int& rows, display::SharedTexture& texture);
  /// Returns whether it is time to present.
  bool trace(compute::Texture& frame);
  /// These two return whether the picture is whole.
  bool present(compute::Texture& frame, bool denoises);
  bool denoise(compute::Texture& frame);
  bool wants_work() const;
  ViewMode mode() const;
  bool is_denoising() const;
  bool is_marking() const;
  uint64_t pixels() const { return uint64_t(size_.x) * size_.y; }
  int goal() const;

  std::unique_ptr<compute::Device> device_;
  Notices& notices_;
  RendererKeeper keeper_;
  SharedVertices vertices_;
  Pacer pacer_;
  ResolutionGovernor governor_;

  PictureRequest request_;
  Marks marks_;
  Scene scene_;  ///< As of the last restart, before it was fitted to the window.
  uint64_t revision_ = 0;
  RendererKeeper::News news_ = RendererKeeper::News::none;
  ivec2 full_size_{0}, size_{0};
  int level_ = 0;
  uint32_t restarts_ = 0;
  Stopwatch since_change_;
  Progress progress_;
  bool is_finished_ = true;  ///< At this level.
  bool is_changed_ = false;  ///< The next batch is the first since a change, and must give a whole picture.
  bool awaits_scene_ = false;
  bool has_faulted_ = false, has_launch_failure_ = false;
  std::string problem_;

  std::map<int, std::shared_ptr<Canvas>> canvases_;  ///< By level.
  ShownPicture shown_;
  bool has_new_picture_ = false;
  std::optional<vec2> wanted_pick_;
  std::optional<RkPick> picked_;
  std::optional<FileWatch::Time> reload_time_;
  PictureStats stats_;

  std::optional<Batch> batch_;
  Task<void> waiting_;
};

}  // namespace raykiln::viewer
