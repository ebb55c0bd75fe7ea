#include "render/custom/launch_state.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "render/upload/packed_camera.h"

namespace raykiln {
namespace {

bool uses_motion(const compute::SourceWords& words) {
  return words.contains("rk_last_position") || words.contains("##");
}

bool uses_triangles(const compute::SourceWords& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    return word.starts_with("rk_triangle") || word == "rk_surface_at";
  });
}

bool is_posed_on_device(const Object& object, size_t index, const DeviceScene& uploaded) {
  return object.visible && object.mesh->deforms() &&
         uploaded.geometry().plan().shared_parts[index] != RK_NONE;
}

}  // namespace

LaunchState::LaunchState(compute::Device& device, FrameTools& tools)
    : device_(device),
      tools_(tools),
      object_records_(device.create_buffer(0)),
      last_positions_(device.create_buffer(0)),
      non_finite_counter_(device.upload(std::array<uint64_t, 1>{})) {}

void LaunchState::remember(const Scene& scene, const DeviceScene& uploaded,
                           const compute::SourceWords& words) {
  last_ = {scene.camera, scene.render.size};
  if (!uses_motion(words)) return;
  Deformer* deformer = uploaded.deformer();
  for (size_t i = 0; i < scene.objects.size(); ++i)
    if (const Object& object = scene.objects[i]; object.visible)
      last_->objects[object.id] = {object.mesh, object.transform,
                                   is_posed_on_device(object, i, uploaded) ? deformer->first_position(i) : 0};
  if (!deformer) return;
  if (last_positions_->bytes() != deformer->position_bytes())
    last_positions_ = device_.create_buffer(deformer->position_bytes());
  tools_.copy(*deformer->map_positions(), *last_positions_);
}

RkObjectRecord LaunchState::motion_of(const Object& object, size_t index, const DeviceScene& uploaded) const {
  RkObjectRecord record{};
  dmat4 to_last(1);
  if (last_ && last_->objects.contains(object.id) && is_invertible(object.transform)) {
    const LastObject& last = last_->objects.at(object.id);
    record.deforms = last.mesh == object.mesh && is_posed_on_device(object, index, uploaded);
    to_last = last.transform;
    to_last[3] -= dvec4(uploaded.origin(), 0);
    if (record.deforms) {
      const DeviceGeometry& geometry = uploaded.geometry();
      record.position_shift =
          last.first_position - uint32_t(geometry.shared()[geometry.plan().shared_parts[index]].first.vertex);
    } else {
      to_last = to_last * inverse(traced_transform(object, uploaded.origin()));
    }
  }
  for (int row = 0; row < 3; ++row) record.to_last[row] = transpose(to_last)[row];
  return record;
}

void LaunchState::begin(const Scene& scene, const DeviceScene& uploaded, const compute::SourceWords& words) {
  camera_ = uploaded.world().camera;
  first_ = {.last_camera = last_ ? pack_camera(last_->camera, last_->size, uploaded.origin()) : camera_,
            .has_moved = last_.has_value()};
  non_finite_counter_->clear();
  if (!uses_motion(words) && !uses_triangles(words)) return;
  std::vector<RkObjectRecord> records;
  records.reserve(scene.objects.size());
  for (const Object& object : scene.objects) {
    records.push_back(motion_of(object, records.size(), uploaded));
    records.back().first_index = first_.triangles;
    if (uploaded.has_triangles_of(records.size() - 1)) first_.triangles += object.mesh->triangles.size();
  }
  first_.objects = records.size();
  if (object_records_->bytes() != std::span(records).size_bytes())
    object_records_ = device_.create_buffer(std::span(records).size_bytes());
  object_records_->write(records);
}

void LaunchState::bind_buffers(compute::Kernel& kernel) const {
#define RAYKILN_BIND(type, member, parameter) kernel.set(#parameter, *member##_);
  RK_LAUNCH_BUFFERS(RAYKILN_BIND)
#undef RAYKILN_BIND
}

void LaunchState::bind(compute::Kernel& kernel, int sample, bool shows_non_finite) const {
  RkLaunch launch = first_;
  launch.sample = sample;
  launch.shows_non_finite = shows_non_finite;
  if (sample > 0) {
    launch.last_camera = camera_;
    launch.has_moved = false;
  }
  kernel.set("rk_launch_state", launch);
}

}  // namespace raykiln
