#pragma once

#include <unordered_map>

#include "render/custom/frame_tools.h"
#include "render/device_scene.h"

namespace raykiln {

/// What RK_SCENE tells a user's kernel beyond the scene: how things stood at its last launch, and the indices
/// of triangles.
class LaunchState {
 public:
  LaunchState(compute::Device& device, FrameTools& tools);

  /// Call it before the device's scene, which is still `scene`, changes.
  void remember(const Scene& scene, const DeviceScene& uploaded, const compute::SourceWords& words);
  /// As if nothing had been launched before.
  void forget() { last_.reset(); }
  /// Call it before the first launch after a restart. What the kernel's `words` do not ask for is left out.
  void begin(const Scene& scene, const DeviceScene& uploaded, const compute::SourceWords& words);

  void bind_buffers(compute::Kernel& kernel) const;
  /// Only sample 0 follows another camera and pose.
  void bind(compute::Kernel& kernel, int sample, bool shows_non_finite) const;
  /// The samples that were NaN or infinite since `begin`. Waits for the device.
  uint64_t non_finite_samples() const { return non_finite_counter_->read<uint64_t>()[0]; }

 private:
  struct LastObject {
    std::shared_ptr<const Mesh> mesh;
    dmat4 transform{1};
    uint32_t first_position = 0;
  };
  struct LastLaunch {
    Camera camera;
    ivec2 size{0};
    std::unordered_map<Id, LastObject> objects;
  };

  RkObjectRecord motion_of(const Object& object, size_t index, const DeviceScene& uploaded) const;

  compute::Device& device_;
  FrameTools& tools_;
  std::optional<LastLaunch> last_;
  RkLaunch first_{};
  RkCamera camera_{};
  BufferPointer object_records_, last_positions_, non_finite_counter_;
};

}  // namespace raykiln
