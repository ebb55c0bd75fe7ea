#include "viewer/final_render.h"

namespace raykiln::viewer {
namespace {

/// Whoever cancels wants no image, but the work of a render that failed is kept.
class UnlessCancelled final : public OutputDriver {
 public:
  explicit UnlessCancelled(FileOutput files) : files_(std::move(files)) {}

  void write(size_t job, RenderResult result) override {
    if (!result.is_complete && result.failure.empty()) return;
    files_.write(job, std::move(result));
    has_written = true;
  }

  bool has_written = false;

 private:
  FileOutput files_;
};

}  // namespace

RenderRequest FinalRenderOptions::request_for(const Path& file, const KernelSettings& kernel) const {
  RenderRequest request{.outputs = {file}};
  if (has_aovs && !kernel.plain) request.aovs = {aov_names.begin(), aov_names.end()};
  if (denoises && !kernel.plain) request.denoiser = DenoiserChoice::best;
  if (keeps_checkpoint) request.checkpoint = Path(file).replace_extension(".ckpt");
  return request;
}

FinalRender::FinalRender(Session& session, std::string device, const RenderRequest& request,
                         SceneDescription description, std::unique_ptr<FileCache> files, const Trust& trust,
                         const Wake& wake)
    : file_(request.outputs[0]),
      files_(std::move(files)),
      plan_(request, std::move(description), *files_, trust),
      task_(wake) {
  task_.start([this, &session, device = std::move(device)] {
    session.close_devices(device);
    // The interactive view has a copy of the scene on the same device, and needs the memory back.
    const auto close = [&](Session* used) { used->close_devices(device); };
    const std::unique_ptr<Session, decltype(close)> closer(&session, close);
    return render(session);
  });
}

bool FinalRender::render(Session& session) {
  session.open_devices(plan_.kernel());
  plan_.load();
  UnlessCancelled output(plan_.output());
  Stopwatch since_first;
  std::optional<double> first_share;  // A checkpoint's work says nothing about the time left.
  const auto on_progress = [&](const Progress& done) {
    progress_ = done.share_done;
    if (!first_share) {
      first_share = done.share_done;
      since_first.restart();
    }
    if (done.share_done > *first_share)
      seconds_left_ = since_first.seconds() * (1 - done.share_done) / (done.share_done - *first_share);
  };
  session.render(plan_.job(0), output,
                 {.is_stopped = [this] { return is_cancelled_.load(); }, .on_progress = on_progress});
  return output.has_written;
}

}  // namespace raykiln::viewer
