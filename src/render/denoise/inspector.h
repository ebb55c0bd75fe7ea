#pragma once

#include "render/device_scene.h"

namespace raykiln {

/// A choice among a scene's objects, or among its materials.
struct SelectionMask {
  bool of_materials = false;
  std::vector<uint32_t> flags;  ///< 0 or 1 for each. Empty where none is marked.

  bool operator==(const SelectionMask&) const = default;
};

/// Shows what the ray through each pixel's centre meets first. Its calls queue work and return.
class Inspector {
 public:
  /// Alpha is 1 on a surface, and all is 0 on the background.
  enum class Quantity { albedo, normal, depth, mask };

  /// Compiles for the scene's present `defines`.
  Inspector(compute::Device& device, const DeviceScene& scene);

  void set_selection(const SelectionMask& mask);
  /// `frame` has the size of the scene's image.
  void draw(Quantity quantity, int first_row, int end_row, compute::Texture& frame);

  /// `place` runs from 0 to 1 across the image and down it.
  void pick(vec2 place);
  /// Waits for the device.
  RkPick picked() const { return picked_->read<RkPick>()[0]; }

 private:
  compute::Device& device_;
  const DeviceScene& scene_;
  std::unique_ptr<compute::Kernel> inspect_, pick_;
  std::unique_ptr<compute::Buffer> mask_, picked_;
};

}  // namespace raykiln
