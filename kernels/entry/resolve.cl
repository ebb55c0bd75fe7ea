#include <integrator/resolve.h>

kernel void resolve(write_only image2d_t frame, global const RkFilmPixel* film, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) write_imagef(frame, make_int2(x, y), rk_resolve(film[(size_t)y * width + x]));
}
