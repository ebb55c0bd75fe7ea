#pragma once

#include "display/window.h"
#include "viewer/live/device_choice.h"
#include "viewer/live/final_render.h"
#include "viewer/live/live_picture.h"

namespace raykiln::viewer {

/// Keeps a live picture on the device that suits the user's choice and the kernel. All that belongs to a
/// device lives in its LivePicture, and goes with it.
class Engine {
 public:
  Engine(const display::Window& window, std::string device, Notices& notices, const Wake& wake);

  /// As LivePicture::update. If no device has been opened yet and none suits, it throws.
  bool update(const Scene& scene, uint64_t revision, PictureRequest request);
  std::optional<double> seconds_to_next_work() const;

  /// Null until a device is open.
  LivePicture* picture() const { return picture_.get(); }
  /// Null unless the picture comes from a kernel other than the path tracer.
  const CustomRenderer* custom() const {
    return picture_ && picture_->kit() ? picture_->kit()->custom : nullptr;
  }
  /// The device is then kept, and left alone, until the process ends.
  bool has_faulted() const { return picture_ && picture_->has_faulted(); }
  DeviceChoice& devices() { return devices_; }
  /// Why there is no picture of the scene as it stands; or nothing.
  const std::string& problem() const { return problem_.empty() && picture_ ? picture_->problem() : problem_; }
  /// Whether the problem is that the scene's kernel may not run on this device without the user's consent.
  bool awaits_consent() const { return awaits_consent_; }
  std::string activity() const;
  /// Whether it could not go without waiting.
  bool is_busy() const { return devices_.is_busy() || (picture_ && picture_->is_busy()) || final_render_; }

  /// The live picture rests meanwhile. The end is reported in the notices.
  void start_final_render(const Scene& scene, const Path& file);
  FinalRender* final_render() const { return final_render_.get(); }

 private:
  /// Returns whether the picture's device is the one that is wanted.
  bool settle_device(const KernelSettings& kernel);
  /// Returns whether `auto` has another device to go on with.
  bool fall_back(const KernelSettings& kernel, const compute::DeviceInfo& failed, const std::string& reason);
  bool open_picture(const KernelSettings& kernel, const compute::DeviceInfo& device);
  void finish_final_render();

  const display::Window& window_;
  Notices& notices_;
  Wake wake_;
  DeviceChoice devices_;
  std::string problem_, unopenable_id_;
  GeometryCache cache_;
  std::unique_ptr<LivePicture> picture_;
  std::unique_ptr<FinalRender> final_render_;
  bool is_settled_ = false, awaits_consent_ = false;
};

}  // namespace raykiln::viewer
