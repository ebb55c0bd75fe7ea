// The nodes and triangles that each camera ray reads: black for none, through red, to white at `most`.
#include <raykiln.h>

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   int most) {  // = 64 [8, 256]
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  const float heat =
      3.0f * (float)rk_trace_cost(&scene, rk_camera_ray(&scene, rk_pixel(), &random)) / (float)max(most, 1);
  const float3 color = make_float3(rk_saturate(heat), rk_saturate(heat - 1.0f), rk_saturate(heat - 2.0f));
  rk_accumulate(&scene, frame, accumulator, color * color);
}
