// raykiln runs this at each point of the material, and reloads it whenever you save. Its parameters are in
// the material's panel.
#include <raykiln.h>

void shade(const RkScene* scene, RkSurface* surface,
           float scale,     // = 12 [0.1, 100] log
           float3 color) {  // = (0.8, 0.25, 0.05) color
  const float3 p = rk_object_position(scene, surface) * (scale / rk_scene_radius(scene));
  surface->base_color = mix(surface->base_color, color, smoothstep(-0.05f, 0.05f, rk_fractal_noise(p, 3)));
}
