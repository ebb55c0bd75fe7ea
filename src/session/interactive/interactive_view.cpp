#include "session/interactive/interactive_view.h"

#include "render/custom/kernel_devices.h"

namespace raykiln {

InteractiveView::InteractiveView(DisplayDriver& display, std::string device, GeometryCache& cache)
    : display_(display), cache_(cache), devices_(std::move(device), [&display] { display.wake(); }) {}

bool InteractiveView::update(const Scene& scene, uint64_t revision, const ViewRequest& request) {
  is_settled_ = settle_device(scene.kernel);
  const bool is_new = is_settled_ && render_->update(scene, revision, request);
  if (is_settled_ && render_->take_failure_to_start())
    fall_back(scene.kernel, render_->device().info(),
              render_->problem().substr(0, render_->problem().find(":\n")));
  return is_new;
}

bool InteractiveView::settle_device(const KernelSettings& kernel) {
  if (has_faulted()) return true;
  try {
    const std::optional<compute::DeviceInfo> wanted = devices_.update(kernel);
    if (!wanted || wanted->id() == unopenable_id_) return false;
    awaits_consent_ = needs_consent(kernel, *wanted);
    check_consent(kernel, *wanted);
    unopenable_id_.clear();
    problem_.clear();
    if (render_ && render_->device().info().id() == wanted->id()) return true;
    if (render_ && render_->is_busy()) return false;
    return open_render(kernel, *wanted);
  } catch (const Error& error) {
    if (!render_ && !awaits_consent_) throw;
    if (problem_ != log::printable(error)) log::error(error);
    problem_ = log::printable(error);
    return false;
  }
}

bool InteractiveView::open_render(const KernelSettings& kernel, const compute::DeviceInfo& device) {
  const bool is_switch = render_ != nullptr;
  try {
    render_ = std::make_unique<InteractiveRender>(display_.open_device(device), cache_, display_);
  } catch (const Error& error) {
    if (fall_back(kernel, device, log::printable(error))) return false;
    unopenable_id_ = device.id();
    throw;
  }
  if (is_switch)
    display_.notify(log::Level::info,
                    log::printable(fmt::format("Switched to {}, {}", device.id(), device.name)));
  return true;
}

bool InteractiveView::fall_back(const KernelSettings& kernel, const compute::DeviceInfo& failed,
                                const std::string& reason) {
  const auto next = devices_.fall_back(kernel);
  if (!next) return false;
  display_.notify(log::Level::warning, fallback_notice(failed, *next, reason));
  display_.wake();
  return true;
}

std::optional<double> InteractiveView::seconds_to_next_work() const {
  return is_settled_ ? render_->seconds_to_next_work() : std::nullopt;
}

std::string InteractiveView::activity() const {
  if (is_settled_) return render_->activity();
  return problem_.empty() ? "Starting the device" : "";
}

const compute::DeviceInfo& InteractiveView::usable_device() const {
  if (awaits_consent_) throw Error("{}", problem_);
  if (!is_settled_) throw Error("there is no device to render on yet");
  if (has_faulted()) throw Error("{}", render_->problem());
  return render_->device().info();
}

}  // namespace raykiln
