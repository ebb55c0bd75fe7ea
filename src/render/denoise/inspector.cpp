#include "render/denoise/inspector.h"

#include "render/denoise/pixel_buffers.h"
#include "render/feature_switches.h"

namespace raykiln {

static_assert(int(Inspector::Quantity::albedo) == RK_SHOW_ALBEDO &&
              int(Inspector::Quantity::mask) == RK_SHOW_SELECTION);

Inspector::Inspector(compute::Device& device, const DeviceScene& scene)
    : device_(device), scene_(scene), picked_(device.create_buffer(sizeof(RkPick))) {
  const auto program = scene.programs()->get(
      {.resource = "entry/inspect.cl", .defines = without_layers(scene.defines()), .fast_math = true});
  inspect_ = program->kernel("inspect");
  pick_ = program->kernel("pick");
  pick_->set("result", *picked_);
  set_selection({});
}

void Inspector::set_selection(const SelectionMask& mask) {
  mask_ = mask.flags.empty() ? device_.create_buffer(0) : device_.upload(mask.flags);
  inspect_->set("mask", *mask_);
  inspect_->set("selects_materials", int(mask.of_materials));
}

void Inspector::draw(Quantity quantity, int first_row, int end_row, compute::Texture& frame) {
  scene_.bind(*inspect_);
  inspect_->set("frame", frame);
  inspect_->set("what", int(quantity));
  inspect_->set("first_row", first_row);
  inspect_->set("end_row", end_row);
  device_.launch(*inspect_, thread_per_pixel({frame.shape().size.x, end_row - first_row}));
}

void Inspector::pick(vec2 place) {
  scene_.bind(*pick_);
  pick_->set("place", place);
  device_.launch(*pick_, {.block = ivec3(1)});
}

}  // namespace raykiln
