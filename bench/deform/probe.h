#pragma once

#include "render/device_scene.h"

namespace raykiln::bench {

struct ProbeRay {
  vec4 origin, direction;
};

/// What a kernel finds along a ray. All is 0 for a miss.
struct ProbeHit {
  vec3 position;
  float distance;
  vec3 normal;
  uint32_t triangle;  ///< In its mesh.
  vec3 base_color;
  uint32_t object;
  vec2 uv, unused;
};

/// From around the box to points within it, the same for the same count.
std::vector<ProbeRay> rays_through(const WorldBox& box, size_t count);

std::vector<ProbeHit> probe(compute::Device& device, const DeviceScene& scene,
                            std::span<const ProbeRay> rays);

/// The vertices of the meshes that deform, as the device has them.
std::vector<vec4> device_positions(const DeviceScene& scene);

/// The scene with those vertices as plain meshes, which get ordinary BVHs.
Scene frozen_scene(Scene scene, const DeviceScene& uploaded);

/// Rays whose hits differ in any bit of their distance. A ray through an edge may take either triangle.
size_t count_differences(std::span<const ProbeHit> a, std::span<const ProbeHit> b);

}  // namespace raykiln::bench
