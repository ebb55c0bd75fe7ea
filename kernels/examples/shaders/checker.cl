// A material shader: cubes of two colours, which need no texture coordinates.
#include <raykiln.h>

void shade(const RkScene* scene, RkSurface* surface,
           float size,      // = 0.125 [0.001, 10] log, the side of a square
           float3 color) {  // = (0.03, 0.03, 0.035) color, of every other square
  // The shift keeps faces at round coordinates from lying between two cubes.
  const float3 cube = floor(rk_object_position(scene, surface) / size + rk_splat3(0.013f));
  if (((int)cube.x + (int)cube.y + (int)cube.z) & 1) surface->base_color = color;
}
