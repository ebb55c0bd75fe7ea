// A material shader: thin veins where turbulence bends a stack of planes.
#include <raykiln.h>

void shade(const RkScene* scene, RkSurface* surface,
           float size,           // = 0.5 [0.01, 10] log, of the pattern
           float veins,          // = 3 [0, 10] how many cross that size
           float turbulence,     // = 0.55 [0, 3]
           float3 vein_color) {  // = (0.07, 0.08, 0.1) color
  const float3 p = rk_object_position(scene, surface) / size;
  const float bend = turbulence * rk_fractal_noise(p * 1.3f, 6), cloud = rk_noise(p * 2.1f + rk_splat3(7.0f));
  const float from_vein = fabs(sin(RK_PI * veins * (0.3f * p.x + 0.36f * p.y + 0.2f * p.z + bend) + 1.0f));
  // A sharp core in a soft halo, both of which come and go.
  const float vein = (0.75f * exp(-9.0f * from_vein) + 0.35f * exp(-2.0f * from_vein)) * (0.8f + cloud);
  surface->base_color = mix(surface->base_color, vein_color, clamp(vein, 0.0f, 1.0f) * fmin(veins, 1.0f));
}
