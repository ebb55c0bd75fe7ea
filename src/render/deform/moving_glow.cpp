#include "render/deform/moving_glow.h"

#include <algorithm>

namespace raykiln {

Scene with_objects_at_start(Scene scene) {
  for (Player& player : scene.players) player.lights.clear();
  set_time(scene, 0);
  for (Object& object : scene.objects) {
    object.pose = {};
    // What is scaled to nothing at first must still get a chance.
    if (object.attachment && !is_invertible(object.transform))
      for (int axis = 0; axis < 3; ++axis) object.transform[axis] = dmat4(1)[axis];
  }
  return scene;
}

MovingGlow::MovingGlow(DeformKernels& kernels, const Scene& scene, const PackedGeometry& geometry,
                       const PackedObjects& placed, const SceneBuffers& buffers)
    : kernels_(kernels), buffers_(buffers) {
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    const Mesh& mesh = *scene.objects[i].mesh;
    if (placed.objects[i].first_emitter == RK_NONE || !(mesh.deforms() || scene.objects[i].attachment))
      continue;
    const uint32_t first_vertex = geometry.triangles[placed.first_triangles[i]].x - mesh.triangles[0].x;
    Glower& glower = glowers_.emplace_back(Glower{i, 0 - first_vertex});
    if (mesh.deforms()) {
      glower.position_shift +=
          std::ranges::find(geometry.deforming, first_vertex, &PackedGeometry::DeformingPart::first_vertex)
              ->first_position;
    } else {
      std::vector<vec4> positions(mesh.positions.size());
      std::ranges::transform(mesh.positions, positions.begin(),
                             [](vec3 position) { return vec4(position, 1); });
      glower.positions = kernels.device().upload(positions);
    }
  }
}

void MovingGlow::follow(std::span<const Object> objects, const PackedObjects& placed,
                        Deformer* deformer) const {
  std::optional<compute::Loan<compute::Buffer>> deformed;
  for (const Glower& glower : glowers_) {
    if (!glower.positions && !deformed) deformed = deformer->borrow_positions();
    const Object& object = objects[glower.object];
    RkObject placement = placed.objects[glower.object];
    if (!is_invertible(object.transform)) std::ranges::fill(placement.to_world, vec4(0));
    compute::Kernel& kernel = kernels_.get("glow.cl", "move_glow");
    kernel.set("lights", buffers_.lights);
    kernel.set("links", buffers_.links);
    kernel.set("first_link", buffers_.first_emitter_link + placement.first_emitter);
    kernel.set("triangles", buffers_.triangles);
    kernel.set("first_triangle", placed.first_triangles[glower.object]);
    kernel.set("positions", glower.positions ? *glower.positions : **deformed);
    kernel.set("position_shift", glower.position_shift);
    kernel.set("object", placement);
    kernels_.launch(kernel, object.mesh->triangles.size());
  }
}

}  // namespace raykiln
