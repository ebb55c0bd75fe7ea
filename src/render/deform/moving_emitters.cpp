#include "render/deform/moving_emitters.h"

#include <algorithm>

namespace raykiln {

Scene with_objects_at_start(Scene scene) {
  for (Player& player : scene.players) player.lights.clear();
  set_time(scene, 0);
  for (Object& object : scene.objects) {
    object.pose = {};
    // What is scaled to nothing at first must still be sampled later.
    if (object.attachment && !is_invertible(object.transform))
      for (int axis = 0; axis < 3; ++axis) object.transform[axis] = dmat4(1)[axis];
  }
  return scene;
}

MovingEmitters::MovingEmitters(DeformKernels& kernels, const Scene& scene, const PackedObjects& placed,
                               const SceneBuffers& buffers, uint32_t first_link)
    : kernels_(kernels), buffers_(buffers), first_link_(first_link) {
  for (size_t i = 0; i < scene.objects.size(); ++i)
    if (const Object& object = scene.objects[i];
        placed.objects[i].first_emitter != RK_NONE && (object.mesh->deforms() || object.attachment))
      moving_.push_back(i);
}

void MovingEmitters::follow(std::span<const Object> objects, const PackedObjects& placed) const {
  for (const size_t i : moving_) {
    RkObject placement = placed.objects[i];
    if (!is_invertible(objects[i].transform)) std::ranges::fill(placement.to_world, vec4(0));
    compute::Kernel& kernel = kernels_.get("emitters.cl", "move_emitters");
    kernel.set("lights", *buffers_.lights);
    kernel.set("links", *buffers_.light_links);
    kernel.set("first_link", first_link_ + placement.first_emitter);
    kernel.set("triangles", *buffers_.triangles);
    kernel.set("vertices", *buffers_.vertices);
    kernel.set("object", placement);
    kernels_.launch(kernel, objects[i].mesh->triangles.size());
  }
}

}  // namespace raykiln
