#include "render/deform/device_rig.h"

#include <glm/matrix.hpp>

namespace raykiln {

DeviceRig::DeviceRig(DeformKernels& kernels, const Rig& rig)
    : kernels_(kernels), count_(rig.positions.size()) {
  std::vector<vec4> frames(2 * count_, vec4(0));
  for (size_t i = 0; i < rig.normals.size(); ++i) frames[2 * i] = vec4(rig.normals[i], 0);
  for (size_t i = 0; i < rig.tangents.size(); ++i) frames[2 * i + 1] = rig.tangents[i];
  compute::Device& device = kernels.device();
  rest_points_ = device.upload(rig.positions);
  rest_frames_ = device.upload(frames);
  skin_starts_ = device.upload(rig.skin.starts);
  skin_ = device.upload(rig.skin.items);
  shift_starts_ = device.upload(rig.shifts.starts);
  shifts_ = device.upload(rig.shifts.items);
}

void DeviceRig::upload(const Pose& pose) {
  std::vector<glm::mat3x4> rows;
  rows.reserve(pose.joints.size());
  for (const glm::mat4& joint : pose.joints) rows.emplace_back(transpose(joint));
  if (!joints_) {
    joints_ = kernels_.device().create_buffer(std::span(rows).size_bytes());
    weights_ = kernels_.device().create_buffer(std::span(pose.weights).size_bytes());
  }
  joints_->write(rows);
  weights_->write(pose.weights);
}

compute::Kernel& DeviceRig::bound(const char* entry) const {
  compute::Kernel& kernel = kernels_.get("rig.cl", entry);
  kernel.set("rest_points", *rest_points_);
  kernel.set("skin_starts", *skin_starts_);
  kernel.set("skin", *skin_);
  kernel.set("shift_starts", *shift_starts_);
  kernel.set("shifts", *shifts_);
  kernel.set("joints", *joints_);
  kernel.set("weights", *weights_);
  return kernel;
}

void DeviceRig::pose_points(const compute::Buffer& points) const {
  compute::Kernel& kernel = bound("pose_points");
  kernel.set("points", points);
  kernels_.launch(kernel, count_);
}

void DeviceRig::pose_vertices(const VertexTargets& targets) const {
  compute::Kernel& kernel = bound("pose_vertices");
  kernel.set("rest_frames", *rest_frames_);
  targets.bind(kernel);
  kernels_.launch(kernel, count_);
}

}  // namespace raykiln
