#include "render/custom/frame_tools.h"

namespace raykiln {

FrameTools::FrameTools(compute::Device& device) : device_(device) {
  const auto program = device.build({.resource = "entry/frame_tools.cl"});
  clear_ = program->kernel("clear");
  crop_ = program->kernel("crop");
  copy_ = program->kernel("copy_positions");
}

void FrameTools::copy(const compute::Buffer& source, compute::Buffer& target) {
  const auto count = uint32_t(source.bytes() / sizeof(vec4));
  copy_->set("source", source);
  copy_->set("target", target);
  copy_->set("count", count);
  device_.launch(*copy_, {.threads = {count, 1, 1}, .block = ivec3(128, 1, 1)});
}

void FrameTools::clear(compute::Texture& frame) { launch(*clear_, frame); }

void FrameTools::crop(const compute::Texture& whole, ivec2 corner, compute::Texture& frame) {
  constexpr auto edge = compute::Addressing::clamp;
  crop_->set("whole", whole, {.linear = false, .normalized = false, .addressing = {edge, edge, edge}});
  crop_->set("corner", corner);
  launch(*crop_, frame);
}

void FrameTools::launch(compute::Kernel& kernel, compute::Texture& frame) {
  const ivec3 size = frame.shape().size;
  kernel.set("frame", frame);
  kernel.set("size", ivec2(size));
  device_.launch(kernel, {.threads = size, .block = ivec3(8, 8, 1)});
}

}  // namespace raykiln
