// raykiln runs this for each pixel, and reloads it whenever you save. Its parameters are in the Kernel tab.
#include <raykiln.h>

kernel void render(write_only image2d_t frame, int width, int height, float time,
                   float scale,    // = 6 [1, 40] log
                   float4 tint) {  // = (1, 0.45, 0.15) color
  const int2 pixel = rk_pixel();
  if (pixel.x >= width || pixel.y >= height) return;
  const float2 place = convert_float2(pixel) * (scale / (float)height);
  const float cloud = 0.4f + rk_fractal_noise(make_float3(place.x, place.y, 0.3f * time), 4);
  write_imagef(frame, pixel, rk_float4(rk_xyz(tint) * (cloud * cloud * 2.0f), 1.0f));
}
