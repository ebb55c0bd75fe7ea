// A material shader: fine scratches around the object's Y axis, which stretch its highlights across them.
#include <raykiln.h>

void shade(const RkScene* scene, RkSurface* surface,
           float size,     // = 1 [0.01, 10] log, of the pattern
           float stretch,  // = 0.8 [0, 1] of the highlights
           float depth) {  // = 0.5 [0, 1] of the scratches
  const float3 p = rk_object_position(scene, surface) / size;
  // The second term gives flat tops their rings.
  const float across = p.y + 0.5f * length(make_float2(p.x, p.z));
  const float scratch = depth * rk_fractal_noise(make_float3(3.0f * p.x, 130.0f * across, 3.0f * p.z), 3);
  const float3 around = rk_object_direction(scene, surface, make_float3(-p.z, 0.0f, p.x + 1e-12f));
  surface->tangent = cross(surface->normal, around);
  surface->anisotropy = stretch;
  surface->roughness *= 1.0f + scratch;
  surface->base_color *= 1.0f + 0.5f * scratch;
}
