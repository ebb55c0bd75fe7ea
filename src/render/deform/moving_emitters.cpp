#include "render/deform/moving_emitters.h"

#include <algorithm>

namespace raykiln {

Scene with_objects_at_start(Scene scene) {
  for (AnimationPlayer& player : scene.players) {
    player.lights.clear();
    player.materials.clear();
  }
  set_time(scene, 0);
  for (Object& object : scene.objects) {
    object.pose = {};
    // What is scaled to nothing at first must still be sampled later.
    if (object.attachment && !is_invertible(object.transform))
      for (int axis = 0; axis < 3; ++axis) object.transform[axis] = dmat4(1)[axis];
  }
  return scene;
}

void move_emitters(DeformKernels& kernels, const Scene& scene, const PackedObjects& placed,
                   const SceneBuffers& buffers, uint32_t first_link) {
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    RkObject placement = placed.objects[i];
    if (placement.first_emitter == RK_NONE || !(object.mesh->deforms() || object.attachment)) continue;
    if (!is_invertible(object.transform)) std::ranges::fill(placement.to_world, vec4(0));
    compute::Kernel& kernel = kernels.get("emitters.cl", "move_emitters");
    kernel.set("lights", *buffers.lights);
    kernel.set("links", *buffers.light_links);
    kernel.set("first_link", first_link + placement.first_emitter);
    kernel.set("triangles", *buffers.triangles);
    kernel.set("vertices", *buffers.vertices);
    kernel.set("object", placement);
    kernels.launch(kernel, object.mesh->triangles.size());
  }
}

}  // namespace raykiln
