// Bakes ambient occlusion into a texture, by the texture coordinates of one object:
//   raykiln render MODEL --kernel bake-ao.cl --size 1024x1024 -o preview.png --set
//   kernel.args.occlusion.save=ao.exr
// The picture is that texture too, but passes through [film]. It takes no camera, so dragging leaves it
// alone.
#include <raykiln.h>

#define MARGIN 3.0f  // In texels. A chart bleeds so far, so that filtering finds no black at its seams.

static float cross2(float2 a, float2 b) { return a.x * b.y - a.y * b.x; }

/// The weights of the second and third corners at `uv`, or at a point nearby that lies within the triangle.
static float2 weights_at(const RkCorners* triangle, float2 uv) {
  const float2 first = triangle->uvs[1] - triangle->uvs[0], second = triangle->uvs[2] - triangle->uvs[0],
               offset = uv - triangle->uvs[0];
  const float area = cross2(first, second), u = cross2(offset, second) / area,
              v = cross2(first, offset) / area;
  const float3 weights = fmax(make_float3(u, v, 1.0f - u - v), rk_splat3(1e-4f));
  return make_float2(weights.x, weights.y) / (weights.x + weights.y + weights.z);
}

// @pass { threads = 16384, once = true } gives each texel to the nearest triangle.
kernel void find_owners(
    RK_SCENE, uint rk_threads, int width, int height,
    global uint* owners,  // = { bytes_per_pixel = 4 } nearness, and one more than a triangle's index
    uint object_id) {     // = 1 [1, 64] as in the layer `object.id`
  const RkScene scene = RK_OPEN_SCENE;
  const float2 size = make_float2((float)width, (float)height);
  for (uint index = get_global_id(0); index < rk_triangle_count(&scene); index += rk_threads) {
    const RkCorners triangle = rk_triangle(&scene, index);
    const float2 a = triangle.uvs[0] * size, b = triangle.uvs[1] * size, c = triangle.uvs[2] * size;
    if (triangle.object + 1u != object_id || cross2(b - a, c - a) == 0.0f) continue;
    const float2 low = clamp(fmin(a, fmin(b, c)) - MARGIN, size * 0.0f, size),
                 high = clamp(fmax(a, fmax(b, c)) + MARGIN, size * 0.0f, size);
    for (int y = (int)low.y; y < (int)high.y; ++y)
      for (int x = (int)low.x; x < (int)high.x; ++x) {
        const float2 middle = make_float2((float)x + 0.5f, (float)y + 0.5f),
                     w = weights_at(&triangle, middle / size);
        const float nearness = 1.0f - length(a + (b - a) * w.x + (c - a) * w.y - middle) / MARGIN;
        if (nearness > 0.0f)
          atomic_max(owners + (y * width + x), (uint)(63.9f * nearness) << 26 | (index + 1u));
      }
  }
}

// @pass
kernel void bake(write_only image2d_t frame, write_only image2d_t occlusion, global float4* accumulator,
                 int sample, int width, int height, RK_SCENE, global const uint* owners,
                 float reach) {  // = 0.5 [0.01, 2] log, as a share of the scene's radius
  RkScene scene = RK_OPEN_SCENE;
  const int2 texel = rk_pixel();
  if (!rk_in_frame(&scene, texel)) return;
  const uint owner = owners[texel.y * width + texel.x] & 0x3ffffffu;
  float open = 0.0f;
  if (owner > 0u) {
    RkRandom random = rk_pixel_random(&scene, texel, sample);
    const RkCorners triangle = rk_triangle(&scene, owner - 1u);
    const float2 w = weights_at(
        &triangle, (convert_float2(texel) + rk_random2(&random)) / make_float2((float)width, (float)height));
    const RkSurface surface = rk_surface_at(&scene, owner - 1u, w.x, w.y);
    const float3 direction = rk_cosine_direction(surface.normal, rk_random2(&random));
    open = rk_occluded(&scene, rk_leave(&surface, direction, reach * rk_scene_radius(&scene))) ? 0.0f : 1.0f;
  }
  rk_accumulate(&scene, frame, accumulator, rk_splat3(open));
  const float4 sum = accumulator[texel.y * width + texel.x];
  write_imagef(occlusion, texel, sum / sum.w);
}
