#include "render/denoise/inspector.h"

#include "render/denoise/pixel_buffers.h"

namespace raykiln {

static_assert(int(Inspector::Quantity::albedo) == RK_SHOW_ALBEDO &&
              int(Inspector::Quantity::marks) == RK_SHOW_MARKS);

Inspector::Inspector(compute::Device& device, const DeviceScene& scene)
    : device_(device), scene_(scene), picked_(device.create_buffer(sizeof(RkPick))) {
  const auto program =
      scene.programs()->get({.resource = "entry/inspect.cl", .defines = scene.defines(), .fast_math = true});
  inspect_ = program->kernel("inspect");
  pick_ = program->kernel("pick");
  pick_->set("result", *picked_);
  set_marks({});
}

void Inspector::set_marks(const Marks& marks) {
  marks_ = marks.flags.empty() ? device_.create_buffer(0) : device_.upload(marks.flags);
  inspect_->set("marks", *marks_);
  inspect_->set("marks_materials", int(marks.of_materials));
}

void Inspector::draw(Quantity quantity, int first_row, int end_row, compute::Texture& frame) {
  scene_.bind(*inspect_);
  inspect_->set("frame", frame);
  inspect_->set("what", int(quantity));
  inspect_->set("first_row", first_row);
  inspect_->set("end_row", end_row);
  device_.launch(*inspect_, thread_a_pixel({frame.shape().size.x, end_row - first_row}));
}

void Inspector::pick(vec2 place) {
  scene_.bind(*pick_);
  pick_->set("place", place);
  device_.launch(*pick_, {.block = ivec3(1)});
}

}  // namespace raykiln
