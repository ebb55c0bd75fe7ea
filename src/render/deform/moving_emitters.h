#pragma once

#include "render/deform/deformer.h"
#include "render/upload/packed_objects.h"

namespace raykiln {

/// The scene by which the probabilities of lights are set: its objects are at time 0, with no poses. So they
/// do not depend on which times came before, and need no work when time passes.
Scene with_objects_at_start(Scene scene);

/// Puts the lights of emissive triangles that move or deform in their places, on the device, whose vertices
/// must have the objects' poses. `placed` has its emitters numbered, and their light links begin at
/// `first_link`.
void move_emitters(DeformKernels& kernels, const Scene& scene, const PackedObjects& placed,
                   const SceneBuffers& buffers, uint32_t first_link);

}  // namespace raykiln
