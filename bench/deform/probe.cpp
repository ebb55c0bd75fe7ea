#include "probe.h"

#include <random>

namespace raykiln::bench {
namespace {

constexpr const char* probe_source = R"(
#include <geometry/trace.h>
#include <shading/surface.h>

kernel void probe(RK_SCENE, global const float4* rays, global float4* hits, uint count) {
  RkScene scene = RK_OPEN_SCENE;
  const uint i = get_global_id(0);
  if (i >= count) return;
  const RkRay ray = rk_ray(rk_xyz(rays[2 * i]), rk_xyz(rays[2 * i + 1]), RK_FAR);
  const RkHit hit = rk_closest_hit(&scene, ray);
  if (!rk_is_hit(hit)) return;
  const RkSurface surface = rk_surface(&scene, ray, hit);
  hits[4 * i] = rk_float4(surface.position, hit.distance);
  hits[4 * i + 1] = rk_float4(surface.normal, as_float(hit.primitive - scene.objects[surface.object].first_triangle));
  hits[4 * i + 2] = rk_float4(surface.base_color, as_float(surface.object));
  hits[4 * i + 3] = make_float4(surface.uv.x, surface.uv.y, 0.0f, 0.0f);
}
)";

}  // namespace

std::vector<ProbeRay> rays_through(const WorldBox& box, size_t count) {
  std::mt19937 random(count);
  std::uniform_real_distribution<double> spread(-0.5, 0.5);
  const auto scatter = [&] { return dvec3{spread(random), spread(random), spread(random)}; };
  std::vector<ProbeRay> rays(count);
  for (ProbeRay& ray : rays) {
    const dvec3 from = box.centre() + normalize(scatter()) * length(box.size());
    ray = {vec4(from, 0), vec4(normalize(box.centre() + scatter() * box.size() - from), 0)};
  }
  return rays;
}

std::vector<ProbeHit> probe(compute::Device& device, const DeviceScene& scene,
                            std::span<const ProbeRay> rays) {
  const auto kernel = device.build({.text = probe_source, .defines = scene.defines()})->kernel("probe");
  const auto uploaded = device.upload(rays), hits = device.create_buffer(rays.size() * sizeof(ProbeHit));
  hits->clear();
  scene.bind(*kernel);
  kernel->set("rays", *uploaded);
  kernel->set("hits", *hits);
  kernel->set("count", uint32_t(rays.size()));
  device.launch(*kernel, {.threads = {rays.size(), 1, 1}, .block = ivec3(64, 1, 1)});
  return hits->read<ProbeHit>();
}

std::vector<vec4> device_positions(const DeviceScene& scene) {
  return scene.deformer()->map_positions()->read<vec4>();
}

Scene frozen_scene(Scene scene, const DeviceScene& uploaded) {
  const std::vector<vec4> positions = device_positions(uploaded);
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    Object& object = scene.objects[index];
    if (!object.mesh->deforms()) continue;
    const uint32_t first_position = uploaded.deformer()->first_position(index);
    Mesh mesh{.triangles = object.mesh->triangles, .slots = object.mesh->slots};
    for (size_t i = 0; i < object.mesh->positions.size(); ++i)
      mesh.bounds.grow(mesh.positions.emplace_back(positions[first_position + i]));
    object = {object.name, std::make_shared<const Mesh>(std::move(mesh)), object.transform, object.materials};
    // An instance too, so that rays are rounded alike.
    object.movable = true;
  }
  scene.players.clear();
  return scene;
}

size_t count_differences(std::span<const ProbeHit> a, std::span<const ProbeHit> b) {
  size_t count = 0;
  for (size_t i = 0; i < a.size(); ++i) count += a[i].distance != b[i].distance;
  return count;
}

}  // namespace raykiln::bench
