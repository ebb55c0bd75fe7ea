// From a film to the colours of a finished image, as the session does it on the host.
#include <integrator/resolve.h>

/// Sets the flag unless the whole film is grey.
kernel void find_color(global const RkFilmPixel* film, int2 size, global uint* has_color) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  const float4 sum = film[(size_t)y * size.x + x].sum;
  if ((sum.x != sum.y || sum.y != sum.z) && *has_color == 0u) atomic_add(has_color, 1u);
}

/// With a backdrop, whose colour is `behind`, the colours become opaque and their alpha goes to `coverage`.
kernel void finish_image(global const RkFilmPixel* film, global const float4* denoised,
                         global const uint* has_color, int2 size, int is_denoised, int has_backdrop,
                         float4 behind, global float4* colors, global float* coverage) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  const size_t at = (size_t)y * size.x + x;
  const RkFilmPixel pixel = film[at];
  float4 color = is_denoised ? denoised[at] : rk_resolve(pixel);
  if (is_denoised && *has_color == 0u) color = rk_float4(rk_splat3(rk_sum3(rk_xyz(color)) / 3.0f), color.w);
  if (has_backdrop) {
    coverage[at] = color.w;
    color = rk_float4(rk_xyz(color) + rk_xyz(behind) * (1.0f - rk_saturate(color.w)), 1.0f);
  }
  colors[at] = color;
}
