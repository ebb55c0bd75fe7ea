#include <integrator/resolve.h>

kernel void resolve(write_only image2d_t frame, global const RkFilmPixel* film, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) write_imagef(frame, make_int2(x, y), rk_resolve(film[(size_t)y * width + x]));
}

/// The standard error of each pixel's luminance, relative to that luminance.
kernel void show_noise(write_only image2d_t frame, global const RkFilmPixel* film, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const RkFilmPixel pixel = film[y * width + x];
  const float count = fmax(pixel.samples, 1.0f), mean = rk_luminance(rk_xyz(pixel.sum)) / count;
  const float variance = fmax(pixel.luminance_squares / count - mean * mean, 0.0f) / (count - 1.0f);
  const float error = count < 2.0f ? 1.0f : mean > 0.0f ? sqrt(variance) / mean : 0.0f;
  write_imagef(frame, make_int2(x, y), make_float4(error, error, error, 1.0f));
}
