#include "viewer/live/engine.h"

#include "render/custom/kernel_devices.h"

namespace raykiln::viewer {

Engine::Engine(const display::Window& window, std::string device, Notices& notices, const Wake& wake)
    : window_(window), notices_(notices), wake_(wake), devices_(std::move(device), wake) {}

bool Engine::update(const Scene& scene, uint64_t revision, PictureRequest request) {
  if (final_render_ && final_render_->is_done()) finish_final_render();
  request.is_paused = request.is_paused || final_render_;
  is_settled_ = settle_device(scene.kernel);
  const bool is_new = is_settled_ && picture_->update(scene, revision, request);
  if (is_settled_ && picture_->take_failure_to_start())
    fall_back(scene.kernel, picture_->device().info(),
              picture_->problem().substr(0, picture_->problem().find(":\n")));
  return is_new;
}

bool Engine::settle_device(const KernelSettings& kernel) {
  if (has_faulted()) return true;
  try {
    const std::optional<compute::DeviceInfo> wanted = devices_.update(kernel);
    if (!wanted || wanted->id() == unopenable_id_) return false;
    awaits_consent_ = needs_consent(kernel, *wanted);
    check_consent(kernel, *wanted);
    unopenable_id_.clear();
    problem_.clear();
    if (picture_ && picture_->device().info().id() == wanted->id()) return true;
    if (picture_ && picture_->is_busy()) return false;
    return open_picture(kernel, *wanted);
  } catch (const Error& error) {
    if (!picture_ && !awaits_consent_) throw;
    if (problem_ != log::printable(error)) log::error(error);
    problem_ = log::printable(error);
    return false;
  }
}

bool Engine::open_picture(const KernelSettings& kernel, const compute::DeviceInfo& device) {
  const bool is_switch = picture_ != nullptr;
  try {
    picture_ = std::make_unique<LivePicture>(window_.open_device(device), cache_, notices_, wake_);
  } catch (const Error& error) {
    if (fall_back(kernel, device, log::printable(error))) return false;
    unopenable_id_ = device.id();
    throw;
  }
  if (is_switch) notices_.info(fmt::format("Switched to {}, {}", device.id(), device.name));
  return true;
}

bool Engine::fall_back(const KernelSettings& kernel, const compute::DeviceInfo& failed,
                       const std::string& reason) {
  const auto next = devices_.fall_back(kernel);
  if (!next) return false;
  notices_.add_lines(log::Level::warning, fallback_notice(failed, *next, reason));
  wake_();
  return true;
}

std::optional<double> Engine::seconds_to_next_work() const {
  return is_settled_ ? picture_->seconds_to_next_work() : std::nullopt;
}

std::string Engine::activity() const {
  if (is_settled_) return picture_->activity();
  return problem_.empty() ? "Starting the device" : "";
}

void Engine::start_final_render(const Scene& scene, const Path& file) {
  if (awaits_consent_) throw Error("{}", problem_);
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
    notices_.error(error);
  }
}

}  // namespace raykiln::viewer
