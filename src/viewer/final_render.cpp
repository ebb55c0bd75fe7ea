#include "viewer/final_render.h"

#include "io/display_encoding.h"

namespace raykiln::viewer {

/// Whoever cancels wants no file, but the work of a render that failed is kept.
class FinalRender::Output final : public OutputDriver {
 public:
  explicit Output(FinalRender& render) : render_(render), files_(render.plan_.output()) {}

  void write(size_t job, RenderResult result) override {
    // It is shown first, so that a file which cannot be written loses nothing.
    render_.show(result, true);
    complete += result.is_complete;
    if (result.is_complete || !result.failure.empty()) files_->write(job, std::move(result));
  }

  std::atomic<size_t> complete = 0;

 private:
  FinalRender& render_;
  std::unique_ptr<SequenceOutput> files_;
};

RenderRequest FinalRenderOptions::request_for(const Path& file, const Scene& scene, bool denoises) const {
  RenderRequest request;
  if (has_aovs && !scene.kernel.plain && (file.empty() || lowercase_extension(file) == ".exr"))
    request.aovs = {aov_names.begin(), aov_names.end()};
  if (!scene.kernel.is_path_tracer())
    for (const char* name : {"components", "lights"}) request.aovs.erase(name);
  if (denoises && !scene.kernel.plain) request.denoiser = DenoiserChoice::best;
  if (file.empty()) return request;

  request.outputs = {file};
  if (keeps_checkpoint && !is_video_file(file)) request.checkpoint = Path(file).replace_extension(".ckpt");
  SequenceSettings& sequence = request.sequence;
  if (kind == RenderKind::all_cameras) sequence.cameras = {"all"};
  if (kind == RenderKind::still || kind == RenderKind::all_cameras) return request;
  sequence.fps = fps;
  sequence.turn = kind == RenderKind::turntable ? Turn::camera
                  : kind == RenderKind::spin    ? Turn::models
                                                : Turn::none;
  sequence.frames = kind == RenderKind::animation
                        ? FrameRange{0, int(std::min(duration(scene) * fps + 1e-6, 999'999.0))}
                        : FrameRange{1, turn_frames};
  return request;
}

FinalRender::FinalRender(const RenderRequest& request, SceneDescription description,
                         std::unique_ptr<FileCache> files, const Trust& trust, Wake wake)
    : file_(request.outputs.empty() ? Path() : request.outputs[0]),
      files_(std::move(files)),
      plan_(request, std::move(description), *files_, trust),
      wake_(std::move(wake)),
      task_(wake_) {}

void FinalRender::start(Session& session, std::string device) {
  task_.start([this, &session, device = std::move(device)] {
    session.close_devices(device);
    // The interactive view has a copy of the scene on the same device, and needs the memory back.
    const auto close = [&](Session* used) { used->close_devices(device); };
    const std::unique_ptr<Session, decltype(close)> closer(&session, close);
    return render(session);
  });
}

std::shared_ptr<const RenderedImage> FinalRender::take_image() {
  const std::lock_guard lock(mutex_);
  return std::exchange(image_, nullptr);
}

void FinalRender::show(RenderResult result, bool is_final) {
  result.saved.clear();
  RenderedImage image{.result = std::move(result), .film = film_, .is_final = is_final};
  image.shown = encode_for_display(image.result.colors, film_);
  const std::lock_guard lock(mutex_);
  image_ = std::make_shared<const RenderedImage>(std::move(image));
  if (wake_) wake_();
}

bool FinalRender::render(Session& session) {
  session.open_devices(plan_.kernel());
  plan_.load();
  film_ = plan_.assembly().scene.film;
  pictures_ = plan_.jobs();
  Output output(*this);
  Stopwatch since_first;
  std::optional<double> first_share;  // A checkpoint's work says nothing about the time left.
  Callbacks callbacks{.is_stopped = [this] { return is_cancelled_.load(); }};
  callbacks.on_progress = [&](const Progress& done) {
    const double share = progress_ = (double(done.job) + done.share_done) / double(pictures_);
    if (!first_share) {
      first_share = share;
      since_first.restart();
    }
    if (share > *first_share) seconds_left_ = since_first.seconds() * (1 - share) / (share - *first_share);
  };
  callbacks.on_preview = [&](FloatImage colors) { show({.colors = std::move(colors)}, false); };
  session.render(plan_.jobs(), std::bind_front(&RenderPlan::job, &plan_), output, callbacks);
  return output.complete == plan_.jobs();
}

}  // namespace raykiln::viewer
