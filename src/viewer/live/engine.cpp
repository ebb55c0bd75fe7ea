#include "viewer/live/engine.h"

namespace raykiln::viewer {

Engine::Engine(const display::Window& window, std::string device, Notices& notices, const Wake& wake)
    : window_(window), notices_(notices), wake_(wake), devices_(std::move(device), wake) {}

bool Engine::update(const Scene& scene, uint64_t revision, PictureRequest request) {
  if (final_render_ && final_render_->is_done()) finish_final_render();
  request.is_paused = request.is_paused || final_render_;
  is_settled_ = settle_device(scene.kernel);
  return is_settled_ && picture_->update(scene, revision, request);
}

bool Engine::settle_device(const KernelSettings& kernel) {
  if (has_faulted()) return true;
  try {
    const auto& wanted = devices_.update(kernel);
    if (!wanted || wanted->id() == unopenable_id_) return false;
    unopenable_id_.clear();
    problem_.clear();
    if (picture_ && picture_->device().info().id() == wanted->id()) return true;
    if (picture_ && picture_->is_busy()) return false;
    const bool is_switch = picture_ != nullptr;
    unopenable_id_ = wanted->id();
    picture_ = std::make_unique<LivePicture>(window_.open_device(*wanted), cache_, notices_, wake_);
    unopenable_id_.clear();
    if (is_switch) notices_.info(fmt::format("Switched to {}, {}", wanted->id(), wanted->name));
    return true;
  } catch (const Error& error) {
    if (!picture_) throw;
    problem_ = error.what();
    log::write(log::Level::error, problem_);
    return false;
  }
}

std::optional<double> Engine::seconds_to_next_work() const {
  return is_settled_ ? picture_->seconds_to_next_work() : std::nullopt;
}

std::string Engine::activity() const {
  if (is_settled_) return picture_->activity();
  return problem_.empty() ? "Starting the device" : "";
}

void Engine::start_final_render(const Scene& scene, const Path& file) {
  if (!is_settled_) throw Error("there is no device to render on yet");
  if (has_faulted()) throw Error("{}", picture_->problem());
  final_render_ = std::make_unique<FinalRender>(picture_->device().info(), scene, cache_, file, wake_);
}

void Engine::finish_final_render() {
  const auto render = std::move(final_render_);
  try {
    notices_.info(render->finish()
                      ? fmt::format("Wrote {} in {:.1f} s", render->file().string(), render->seconds())
                      : "The render was cancelled");
  } catch (const std::exception& error) {
    notices_.error(error.what());
  }
}

}  // namespace raykiln::viewer
