#include "render/deform/device_surface.h"

namespace raykiln {

DeviceStencils::DeviceStencils(DeformKernels& kernels, const Stencils& stencils, int width)
    : kernels_(kernels),
      stencils_(stencils),
      width_(width),
      starts_(kernels.device().upload(stencils.terms.starts)),
      terms_(kernels.device().upload(stencils.terms.items)),
      values_(kernels.device().create_buffer(sizeof(float) * width * stencils.level_starts.back())) {}

void DeviceStencils::apply() const {
  const std::vector<uint32_t>& starts = stencils_.level_starts;
  compute::Kernel& kernel = kernels_.get("stencils.cl", "apply_stencils", width_);
  kernel.set("cage_size", starts[1]);
  kernel.set("starts", *starts_);
  kernel.set("terms", *terms_);
  kernel.set("values", *values_);
  for (size_t level = 1; level + 1 < starts.size(); ++level) {
    kernel.set("first", starts[level]);
    kernels_.launch(kernel, starts[level + 1] - starts[level]);
  }
}

DeviceSurface::DeviceSurface(DeformKernels& kernels, const Surface& surface)
    : kernels_(kernels), surface_(surface), stencils_(kernels, surface.stencils, 3) {
  compute::Device& device = kernels.device();
  points().write(surface.cage.points);
  parts_ = device.upload(surface.vertices);
  wedges_ = device.upload(surface.wedges.items);
  if (!surface.neighbours.empty()) neighbours_ = device.upload(surface.neighbours);
  if (surface.heights.empty()) return;
  wedge_starts_ = device.upload(surface.wedges.starts);
  heights_ = device.upload(surface.heights);
  displaced_ = device.create_buffer(surface.heights.size() * sizeof(vec3));
}

void DeviceSurface::paint(const compute::Buffer& vertices, const compute::Buffer& extras,
                          uint32_t first_vertex) const {
  for (size_t kind = 0; kind < paint_kinds; ++kind) {
    const Surface::FaceVarying& paint = surface_.paint[kind];
    if (paint.vertices.empty()) continue;
    const DeviceStencils stencils(kernels_, paint.stencils, values_in(FaceVaryingKind(kind)));
    stencils.values().write(surface_.cage.paint[kind].values);
    stencils.apply();
    const BufferPointer picks = kernels_.device().upload(paint.vertices);
    compute::Kernel& kernel = kernels_.get("surface.cl", "paint_vertices");
    kernel.set("kind", int(kind));
    kernel.set("values", stencils.values());
    kernel.set("first_value", paint.stencils.last_level());
    kernel.set("picks", *picks);
    kernel.set("vertices", vertices);
    kernel.set("extras", extras);
    kernel.set("has_extras", int(extras.bytes() > 0));
    kernel.set("first_vertex", first_vertex);
    kernels_.launch(kernel, paint.vertices.size());
    // Its buffers go now.
    kernels_.device().finish();
  }
}

void DeviceSurface::displace() const {
  compute::Kernel& kernel = kernels_.get("surface.cl", "displace_points");
  kernel.set("values", points());
  kernel.set("first_point", surface_.stencils.last_level());
  kernel.set("wedge_starts", *wedge_starts_);
  kernel.set("wedges", *wedges_);
  kernel.set("heights", *heights_);
  kernel.set("displaced", *displaced_);
  kernels_.launch(kernel, surface_.heights.size());
}

void DeviceSurface::shape(const VertexTargets& targets) const {
  stencils_.apply();
  if (displaced_) displace();
  compute::Kernel& kernel = kernels_.get("surface.cl", "shape_vertices");
  kernel.set("values", displaced_ ? *displaced_ : points());
  kernel.set("first_point", displaced_ ? 0u : surface_.stencils.last_level());
  kernel.set("parts", *parts_);
  kernel.set("wedges", *wedges_);
  targets.bind(kernel);
  kernels_.launch(kernel, surface_.vertices.size());
  if (!neighbours_) return;
  compute::Kernel& tangents = kernels_.get("surface.cl", "find_tangents");
  tangents.set("neighbours", *neighbours_);
  targets.bind(tangents);
  kernels_.launch(tangents, surface_.vertices.size());
}

}  // namespace raykiln
