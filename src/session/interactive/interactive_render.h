#pragma once

#include "render/pacer.h"
#include "session/interactive/async_renderer_builder.h"
#include "session/interactive/resolution.h"

namespace raykiln {

struct ViewRequest {
  ivec2 size{1};  ///< Of the area that it fills, in pixels.
  ViewMode mode = ViewMode::color;
  std::optional<MemoryChoice> memory;  ///< Of a user's kernel, to show in place of its colours.
  std::optional<ivec2> fixed_size;     ///< Of the image, whatever the area's.
  uint64_t forgettings = 0;            ///< With each rise, a user's kernel starts what it keeps afresh.
  uint64_t repeats = 0;                ///< With each rise, the image starts again.
  bool denoises = true;
  const SelectionMask* mask = nullptr;
  LiveInputs live;          ///< The mouse is in pixels of `size`.
  bool is_paused = false;   ///< The device is left alone.
  bool is_resting = false;  ///< An image gets no more samples than its first.
  bool only_picks = false;  ///< No image is wanted.
  bool is_in_use = false;   ///< Somebody is working, so short slices matter more than speed.
  bool is_profiled = false;
};

struct ViewStats {
  RenderStats render;  ///< Read from the device only while profiling, and by `final_stats`.
  int samples = 0;
  ivec2 size{0};
  double seconds = 0;         ///< Since the restart, until the last work was done.
  double device_seconds = 0;  ///< Of that work alone.
  uint64_t restarts = 0;
  double rays_per_second = 0;
  std::optional<double> reload_seconds;  ///< From the last saving of a kernel or shader to its image.
  std::vector<PassTime> passes;
  std::map<std::string, double> stage_seconds;  ///< Of a batch, smoothed.
};

/// The image in the window, and the device that makes it. Work is queued in batches of a measured length,
/// and the device is touched only between them, so that the window never waits for long.
class InteractiveRender {
 public:
  InteractiveRender(std::unique_ptr<compute::Device> device, GeometryCache& cache, DisplayDriver& display);
  ~InteractiveRender() { display_.release(); }

  /// Takes up finished work and queues more. Returns whether the display driver got a new image.
  bool update(const Scene& scene, uint64_t revision, const ViewRequest& request);
  /// The next scene is another one altogether, so the present renderer is not to stand in for its own.
  void forget_scene();
  /// How soon `update` has more to do, unless it wakes the window first. None: only files need watching.
  std::optional<double> seconds_to_next_work() const;

  /// The image's size, if it cannot follow the window's: a kernel's grid is fixed, or it remembers pixels.
  std::optional<ivec2> fixed_size() const;
  /// Whether moving the camera changes the image.
  bool follows_camera() const;
  bool is_finished() const { return is_finished_ && !batch_; }
  bool is_live() const;
  /// Whether it could not go without waiting. After a fault, NVIDIA's OpenCL never lets go of the device.
  bool is_busy() const { return builder_.is_working() || waiting_.is_running() || has_faulted_; }
  bool has_faulted() const { return has_faulted_; }
  const std::string& problem() const { return problem_.empty() ? builder_.problem() : problem_; }
  /// Whether the device has failed since the last call, before it gave any image.
  bool take_failure_to_start();
  std::string activity() const;

  /// `place` runs from 0 to 1. The answer comes with a later `update`.
  void pick(vec2 place) {
    wanted_pick_ = place;
    if (batch_) batch_->has_pick = false;
  }
  std::optional<RkPick> take_pick() { return std::exchange(picked_, std::nullopt); }

  compute::Device& device() const { return *device_; }
  const RenderPipeline* pipeline() const { return builder_.pipeline(); }
  bool is_current() const { return builder_.is_current(); }
  const ViewStats& stats() const { return stats_; }
  /// Waits for the device, unless it is stuck.
  ViewStats final_stats();

 private:
  /// The textures of one size of image.
  struct Targets {
    std::shared_ptr<DisplayTexture> color, selection, memory;
  };
  /// Work on the device's queue.
  struct Batch {
    std::shared_ptr<compute::Event> start, end;
    std::optional<DisplayImage> image;
    bool has_pick = false, has_traced = false;
    uint64_t paced_pixels = 0;  ///< Of a whole image, whose time the governor is told.
    double earlier_compile_seconds = 0;
  };
  /// How far the present image has come.
  struct Convergence {
    uint64_t paths = 0;
    int selection_rows = 0, inspected_rows = 0;
    int presented_samples = 0;
    bool denoiser_is_at_work = false;           ///< On an image that is not yet whole.
    bool awaits_network = false;                ///< The quick filter made the last image.
    std::optional<uint64_t> profiled_rays = 0;  ///< None after a batch that was not profiled.
    bool is_new = true;
    bool has_new_selection = false;
    Stopwatch since_restart, since_presenting;
  };

  void step(const Scene& scene, uint64_t revision, const ViewRequest& request);
  bool await_batch();
  void close_batch();
  void show(Batch& batch);
  void profile(double seconds);

  void take_changes(const ViewRequest& request, AsyncRendererBuilder::Update update_kind);
  void restart(int level, Denoiser::History history);
  void queue_batch();
  void queue_work(Batch& batch);
  /// Draws more of the texture's rows, and returns whether that was all of them.
  bool sweep(Inspector::Quantity quantity, int& rows, DisplayTexture& texture);
  /// Returns whether it is time to present.
  bool trace(compute::Texture& frame);
  /// These two return whether the image is whole.
  bool present(compute::Texture& frame, bool denoises);
  bool denoise(compute::Texture& frame);
  /// Draws the chosen memory, if the kernel has it, and makes it the image.
  void show_memory(DisplayImage& image);
  bool may_lower_resolution() const;
  void note_reloaded_shader(const Scene& next);
  bool wants_work() const;
  ViewMode mode() const;
  bool is_denoising() const;
  bool shows_selection() const;
  uint64_t pixels() const { return uint64_t(size_.x) * size_.y; }
  int goal() const;

  std::unique_ptr<compute::Device> device_;
  DisplayDriver& display_;
  AsyncRendererBuilder builder_;
  Pacer pacer_;
  DynamicResolution resolution_;

  ViewRequest request_;
  SelectionMask mask_;
  Scene scene_;  ///< As of the last restart, before it was fitted to the window.
  uint64_t revision_ = 0;
  AsyncRendererBuilder::Update pending_update_ = AsyncRendererBuilder::Update::none;
  ivec2 full_size_{0}, size_{0};
  int level_ = 0;
  Stopwatch since_change_;
  Convergence done_;
  bool is_finished_ = true;  ///< At this level.
  bool is_changed_ = false;  ///< The next batch is the first since a change, and must give a whole image.
  bool awaits_scene_ = false;
  bool has_faulted_ = false, has_launch_failure_ = false;
  std::string problem_;

  std::map<int, Targets> targets_;  ///< By level.
  DisplayImage shown_;
  bool has_new_image_ = false;
  std::optional<vec2> wanted_pick_;
  std::optional<RkPick> picked_;
  std::optional<FileWatch::Time> reload_time_;
  Path reloaded_file_;
  bool forgets_ = false;
  ViewStats stats_;

  std::optional<Batch> batch_;
  Task<void> waiting_;
};

}  // namespace raykiln
