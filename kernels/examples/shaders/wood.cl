// A material shader: the rings of a trunk that lies along the object's X axis, and the pores between them.
#include <raykiln.h>

void shade(const RkScene* scene, RkSurface* surface,
           float size,        // = 1 [0.01, 10] log, of the trunk
           float rings,       // = 22 [1, 100] log, how many cross that size
           float waviness,    // = 0.5 [0, 2]
           float contrast) {  // = 0.6 [0, 1]
  const float3 p = rk_object_position(scene, surface) / size;
  const float3 along_grain = make_float3(0.15f * p.x, p.y, p.z);
  const float radius = length(make_float2(p.y - 0.12f * p.x + 0.1f, p.z + 0.15f)) +
                       0.14f * waviness * rk_fractal_noise(along_grain * 7.0f, 3);
  // Wood darkens through the year, and turns pale at once in spring.
  const float year = radius * rings - floor(radius * rings),
              late = year * year * smoothstep(0.0f, 0.1f, 1.0f - year);
  const float pores = rk_fractal_noise(make_float3(4.0f * p.x, 150.0f * p.y, 150.0f * p.z), 2);
  const float dark = contrast * clamp(1.2f * late + 0.9f * pores + 0.15f, 0.0f, 1.0f);
  surface->base_color *= mix(rk_splat3(1.15f), make_float3(0.3f, 0.18f, 0.12f), dark);
  surface->roughness += 0.2f * dark;
}
