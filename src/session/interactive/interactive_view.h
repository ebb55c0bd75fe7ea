#pragma once

#include "session/interactive/device_choice.h"
#include "session/interactive/interactive_render.h"

namespace raykiln {

/// Keeps an interactive render on the device that suits the user's choice and the kernel. All that belongs to
/// a device lives in its InteractiveRender, and goes with it.
class InteractiveView {
 public:
  InteractiveView(DisplayDriver& display, std::string device, GeometryCache& cache);

  /// As InteractiveRender::update. If no device has been opened yet and none suits, it throws.
  bool update(const Scene& scene, uint64_t revision, const ViewRequest& request);
  std::optional<double> seconds_to_next_work() const;

  /// Null until a device is open.
  InteractiveRender* render() const { return render_.get(); }
  /// Null unless the image comes from a kernel other than the path tracer.
  const CustomRenderer* custom() const {
    return render_ && render_->pipeline() ? render_->pipeline()->custom() : nullptr;
  }
  /// The device is then kept, and left alone, until the process ends.
  bool has_faulted() const { return render_ && render_->has_faulted(); }
  DeviceChoice& devices() { return devices_; }
  /// Why there is no image of the scene as it stands; or nothing.
  const std::string& problem() const { return problem_.empty() && render_ ? render_->problem() : problem_; }
  /// Whether the problem is that the scene's kernel may not run on this device without the user's consent.
  bool awaits_consent() const { return awaits_consent_; }
  std::string activity() const;
  /// The device that suits the scene. It throws if that is not known yet, or may not be used.
  const compute::DeviceInfo& usable_device() const;
  /// Whether it could not go without waiting.
  bool is_busy() const { return devices_.is_busy() || (render_ && render_->is_busy()); }

 private:
  /// Returns whether the image's device is the one that is wanted.
  bool settle_device(const KernelSettings& kernel);
  /// Returns whether `auto` has another device to go on with.
  bool fall_back(const KernelSettings& kernel, const compute::DeviceInfo& failed, const std::string& reason);
  bool open_render(const KernelSettings& kernel, const compute::DeviceInfo& device);

  DisplayDriver& display_;
  GeometryCache& cache_;
  DeviceChoice devices_;
  std::string problem_, unopenable_id_;
  std::unique_ptr<InteractiveRender> render_;
  bool is_settled_ = false, awaits_consent_ = false;
};

}  // namespace raykiln
