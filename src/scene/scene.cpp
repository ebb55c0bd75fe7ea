#include "scene/scene.h"

namespace raykiln {

void set_time(Scene& scene, double time) { scene.time = time; }

}  // namespace raykiln
