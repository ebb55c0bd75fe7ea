// How to port from Shadertoy:  raykiln shadertoy.toml
// Paste `mainImage` below. Write make_float2(x, y) for vec2(x, y), 1.0f for 1.0, and one letter in a swizzle.
#include <raykiln.h>

typedef float2 vec2;
typedef float3 vec3;
typedef float4 vec4;

/// A tunnel of glowing cells. `iMouse` turns the view while its button is down.
static vec4 mainImage(vec2 fragCoord, vec2 iResolution, float iTime, vec4 iMouse) {
  vec2 uv = (2.0f * fragCoord - iResolution) / iResolution.y;
  if (iMouse.z > 0.0f) uv -= (2.0f * make_float2(iMouse.x, iMouse.y) - iResolution) / iResolution.y;
  const float from_axis = length(uv) + 1e-4f, depth = 1.0f / from_axis;
  const vec3 cells =
      rk_cell_noise(make_float3(2.5f * uv.x * depth, 2.5f * uv.y * depth, 2.0f * depth + iTime));
  const vec3 tint = 0.55f + 0.45f * cos(make_float3(0.0f, 0.8f, 1.7f) + 2.5f * cells.z + 3.5f);
  const float seam = exp(-14.0f * (cells.y - cells.x)), fog = exp(-0.45f * depth);
  const vec3 color = tint * (0.9f - 0.7f * cells.x) + make_float3(1.0f, 0.7f, 0.35f) * seam;
  return rk_float4(color * (1.3f * fog), 1.0f);
}

static float linear(float shown) {
  return shown <= 0.04045f ? shown / 12.92f : pow((shown + 0.055f) / 1.055f, 2.4f);
}

// Shadertoy counts rows from the bottom, and its colours are ready for the screen.
kernel void render(write_only image2d_t frame, int width, int height, float time, float4 mouse) {
  const int2 pixel = rk_pixel();
  if (pixel.x >= width || pixel.y >= height) return;
  const vec2 size = make_float2((float)width, (float)height);
  mouse.y = size.y - mouse.y;
  const vec4 shown =
      mainImage(make_float2((float)pixel.x + 0.5f, size.y - (float)pixel.y - 0.5f), size, time, mouse);
  write_imagef(frame, pixel, make_float4(linear(shown.x), linear(shown.y), linear(shown.z), 1.0f));
}
