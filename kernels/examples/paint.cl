// Feedback: each frame is the last one, carried along a swirl. Drag to add ink, or with the right button to
// wipe it.
//   raykiln paint.toml
#include <raykiln.h>

static float stream(float2 place, float time) {
  return rk_noise(make_float3(4.0f * place.x, 4.0f * place.y, 0.15f * time));
}

kernel void render(write_only image2d_t frame, read_only image2d_t rk_last_frame,
                   sampler_t rk_last_frame_sampler, int width, int height, float4 mouse, int rk_launch,
                   float brush,     // = 14 [1, 100] log, its radius in pixels
                   float swirl,     // = 2 [0, 8] pixels a frame
                   float fading,    // = 0.004 [0, 0.05] a frame
                   int fountain) {  // = true a brush that moves by itself
  const int2 pixel = rk_pixel();
  if (pixel.x >= width || pixel.y >= height) return;
  const float2 size = make_float2((float)width, (float)height), here = convert_float2(pixel) + 0.5f,
               place = here / size.y;
  const float time = (float)rk_launch / 60.0f, middle = stream(place, time);

  // The curl of noise has no sources or sinks, so it stirs the ink and never piles it up.
  const float2 curl = make_float2(stream(place + make_float2(0.0f, 0.01f), time) - middle,
                                  middle - stream(place + make_float2(0.01f, 0.0f), time)) *
                      25.0f;
  float3 color = rk_xyz(read_imagef(rk_last_frame, rk_last_frame_sampler, (here - curl * swirl) / size)) *
                 (1.0f - fading);

  const float3 ink = 0.5f + 0.5f * cos(make_float3(0.0f, 2.1f, 4.2f) + 1.3f * time);
  const float2 wandering = size * (0.5f + 0.35f * make_float2(sin(2.3f * time), sin(3.1f * time)));
  const float under_mouse =
      1.0f - smoothstep(0.6f * brush, brush, length(here - make_float2(mouse.x, mouse.y)));
  if (fountain)
    color = mix(color, ink * ink, 1.0f - smoothstep(0.6f * brush, brush, length(here - wandering)));
  color = mix(color, ink * ink, under_mouse * mouse.z) * (1.0f - under_mouse * mouse.w);
  write_imagef(frame, pixel, rk_float4(color, 1.0f));
}
