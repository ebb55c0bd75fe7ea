#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <type_traits>

#include "compute/device.h"

namespace raykiln {

/// An array that a kernel writes, with a few 32-bit numbers together for each pixel or ray.
struct LayerFormat {
  std::string_view name;
  bool is_integer = false;
  std::string_view channel_list;  ///< With spaces between, as in "X Y Z".

  size_t channels() const { return std::ranges::count(channel_list, ' ') + 1; }
  size_t item_bytes() const { return 4 * channels(); }
  /// As in an EXR file: "normal.X".
  std::string channel_name(size_t channel) const {
    return fmt::format("{}.{}", name, channels() == 1 ? channel_list : channel_list.substr(2 * channel, 1));
  }
};

#define RAYKILN_LAYER_FORMAT(name, type, channels) LayerFormat{#name, std::is_integral_v<type>, channels},

/// By their formats' names.
using LayerBuffers = std::map<std::string_view, const compute::Buffer*>;

/// Binds the parameter NAME + `suffix` of each format, and `wanted`, which has a bit for each that has a
/// target. The others get `unused`.
inline void bind_layers(compute::Kernel& kernel, std::span<const LayerFormat> formats,
                        std::string_view suffix, const LayerBuffers& targets, const compute::Buffer& unused) {
  uint32_t wanted = 0;
  for (size_t i = 0; i < formats.size(); ++i) {
    const auto target = targets.find(formats[i].name);
    kernel.set(fmt::format("{}{}", formats[i].name, suffix),
               target == targets.end() ? unused : *target->second);
    wanted |= uint32_t(target != targets.end()) << i;
  }
  kernel.set("wanted", wanted);
}

/// Few enough that a signal is answered soon, and that no display driver loses patience.
inline int rays_per_launch(const compute::DeviceInfo& device) {
  return device.compute_units * (device.is_gpu ? 1 << 17 : 1 << 16);
}

}  // namespace raykiln
