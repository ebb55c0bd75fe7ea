#include "render/layers/aov_tracer.h"

#include <glm/matrix.hpp>
#include <unordered_map>

#include "core/parallel.h"
#include "render/denoise/pixel_buffers.h"
#include "render/upload/packed_camera.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

constexpr int max_aov_samples = 16;

/// Where each object's vertices begin among the scene's.
std::vector<size_t> first_vertices(const DeviceGeometry& geometry) {
  const GeometryPlan& plan = geometry.plan();
  std::vector<size_t> firsts(plan.shared_parts.size());
  for (size_t part = 0, first = 0; part < plan.merged.size();
       first += plan.merged[part++].mesh->positions.size())
    if (plan.merged_objects[part] != RK_NONE) firsts[plan.merged_objects[part]] = first;
  for (size_t i = 0; i < firsts.size(); ++i)
    if (plan.shared_parts[i] != RK_NONE) firsts[i] = geometry.shared()[plan.shared_parts[i]].first.vertex;
  return firsts;
}

bool changes_shape(const Object& now, const Object& next) {
  return (now.mesh != next.mesh || now.pose != next.pose) &&
         now.mesh->positions.size() == next.mesh->positions.size() &&
         now.mesh->triangles == next.mesh->triangles;
}

void append_shifts(const Object& now, const Object& next, std::vector<vec4>& shifts) {
  const std::vector<Object> posed = posed_objects({now, next});
  const std::vector<vec3>&from = posed[0].mesh->positions, &to = posed[1].mesh->positions;
  const size_t first = shifts.size();
  shifts.resize(first + from.size());
  parallel_for(from.size(), 16384, [&](size_t i) {
    shifts[first + i] = vec4(transform_vector(next.transform, to[i] - from[i]), 0);
  });
}

}  // namespace

AovTracer::AovTracer(DeviceScene& uploaded)
    : uploaded_(uploaded),
      device_(uploaded.programs()->device()),
      kernel_(scene_kernel(uploaded, "entry/aovs.cl", "trace_aovs")),
      motions_(device_.create_buffer(0)),
      shifts_(device_.create_buffer(0)) {}

int AovTracer::samples_for(const std::set<std::string>& names, int spp) {
  return names.contains("albedo") || names.contains("normal") ? std::min(spp, max_aov_samples) : 0;
}

void AovTracer::set_motion(const Scene& scene, const Scene& next) {
  const dvec3 origin = uploaded_.origin();
  next_camera_ = pack_camera(next.camera, scene.render.size, origin);
  std::unordered_map<Id, const Object*> by_id;
  for (const Object& object : next.objects) by_id.emplace(object.id, &object);
  const std::vector<size_t> firsts = first_vertices(uploaded_.geometry());

  std::vector<RkMotion> motions(scene.objects.size());
  std::vector<vec4> shifts;
  for (size_t i = 0; i < motions.size(); ++i) {
    const Object& now = scene.objects[i];
    const auto found = by_id.find(now.id);
    // What is gone from the next frame keeps still. An animation hides an object by scaling it to nothing.
    const bool stays =
        found != by_id.end() && is_invertible(now.transform) && is_invertible(found->second->transform);
    const Object& later = stays ? *found->second : now;
    const dmat4 to_next = later.transform == now.transform
                              ? dmat4(1)
                              : traced_transform(later, origin) * inverse(traced_transform(now, origin));
    for (int row = 0; row < 3; ++row) motions[i].to_next[row] = transpose(to_next)[row];
    if (!uploaded_.has_triangles_of(i) || !changes_shape(now, later)) continue;
    motions[i].deforms = 1;
    motions[i].shift_offset = uint32_t(shifts.size() - firsts[i]);
    append_shifts(now, later, shifts);
  }
  grow_buffer(device_, motions_, std::span(motions).size_bytes());
  motions_->write(motions);
  grow_buffer(device_, shifts_, std::span(shifts).size_bytes());
  shifts_->write(shifts);
}

void AovTracer::trace(const Region& tile, int first_row, int samples, const LayerBuffers& targets) {
  uploaded_.bind(*kernel_);
  bind_layers(*kernel_, surface_aovs, "_layer", targets, *shifts_);
  kernel_->set("next_camera", next_camera_);
  kernel_->set("motions", *motions_);
  kernel_->set("shifts", *shifts_);
  kernel_->set("corner", tile.corner);
  kernel_->set("size", tile.size);
  kernel_->set("first_row", first_row);
  kernel_->set("samples", samples);
  device_.launch(*kernel_, thread_per_pixel(tile.size));
}

}  // namespace raykiln
