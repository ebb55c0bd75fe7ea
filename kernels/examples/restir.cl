// Direct light by ReSTIR (Bitterli and others 2020), which survives motion:  raykiln SCENE --kernel restir.cl
// Each pixel keeps one good light sample. It picks that from new ones, and from those that its surface and
// the surfaces nearby had at the last launch. With `candidates = 1` and `taps = 0` it is plain light
// sampling. Perfect mirrors and clear glass get no light this way.
#include <raykiln.h>

#define MOST_TAPS 8

typedef struct {
  RkLightPoint light;
  float4 position;  // w: the sample's weight, which stands for one over its density
  float4 normal;    // w: how many launches it has learned from
} Reservoir;

/// What samples are picked by: the light that is reflected, if nothing is in the way. The small addition lets
/// a black surface keep samples too, as its neighbours expect. With no BSDF, it is the light that arrives.
static float target(const RkScene* scene, RkLightPoint point, const Reservoir* at, const RkBsdf* bsdf) {
  const RkLightSample light = rk_light_from(scene, point, rk_xyz(at->position));
  const float cosine = fmax(dot(light.direction, rk_xyz(at->normal)), 0.0f);
  return rk_luminance(
      light.weight *
      (bsdf ? rk_evaluate_bsdf(scene, bsdf, light.direction).value + 0.003f * cosine : rk_splat3(cosine)));
}

/// Until the end, the reservoir's weight is the sum of all that it was offered.
static void offer(Reservoir* reservoir, RkLightPoint light, float weight, float u) {
  reservoir->position.w += weight;
  if (u * reservoir->position.w < weight) reservoir->light = light;
}

kernel void render(
    write_only image2d_t frame, global float4* accumulator, int width, int height, int rk_launch, RK_SCENE,
    global Reservoir* reservoirs,  // = { bytes_per_pixel = 96, keep = true } for even and odd launches
    int candidates,                // = 8 [1, 32] new light samples
    int taps,                      // = 4 [0, 8] reservoirs of the last launch
    float radius,                  // = 16 [0, 64] in pixels, around the first of them
    float memory) {                // = 12 [1, 40] the most launches that one counts for
  RkScene scene = RK_OPEN_SCENE;
  const int2 pixel = rk_pixel();
  if (!rk_in_frame(&scene, pixel)) return;
  global const Reservoir* last = reservoirs + (rk_launch & 1) * width * height;
  RkRandom random = rk_pixel_random(&scene, pixel, rk_launch);
  const RkRay ray = rk_camera_ray(&scene, pixel, &random);
  const RkHit hit = rk_camera_hit(&scene, ray);
  RkSurface surface;
  if (rk_is_hit(hit)) surface = rk_surface(&scene, ray, hit);
  float3 color = rk_light_seen(&scene, ray, hit, &surface);

  Reservoir own = {{0}, make_float4(0.0f, 0.0f, 0.0f, 0.0f), make_float4(0.0f, 0.0f, 0.0f, 0.0f)};
  if (rk_is_hit(hit)) {
    own.position = rk_float4(surface.position, 0.0f);
    own.normal = rk_float4(surface.normal, 1.0f);
    const RkBsdf bsdf = rk_bsdf(&scene, &surface, ray);
    Reservoir fresh = own;
    for (int i = 0; i < candidates; ++i) {
      const RkLightPoint light = rk_choose_light_point(&scene, surface.position, &random);
      offer(&fresh, light, target(&scene, light, &own, &bsdf) / (light.probability * (float)candidates),
            rk_random(&random));
    }

    const float3 was_at = rk_last_position(&scene, &surface);
    const RkPicturePoint was = rk_to_last_pixel(&scene, was_at);
    int found[MOST_TAPS], count = 0;
    float learned = 0.0f;
    for (int i = 0; i < min(taps, MOST_TAPS) && was.in_frame; ++i) {
      const float2 place = was.point + (rk_random2(&random) * 2.0f - 1.0f) * (i > 0 ? radius : 0.0f);
      const int index = clamp((int)place.y, 0, height - 1) * width + clamp((int)place.x, 0, width - 1);
      if (dot(rk_xyz(last[index].normal), surface.normal) < 0.7f ||
          length(rk_xyz(last[index].position) - was_at) > 0.1f * was.depth)
        continue;
      found[count++] = index;
      learned += last[index].normal.w;
    }

    // Pairwise multiple importance sampling (Bitterli 2022) keeps it unbiased: each tap is weighed against
    // the new samples. The last launch's BSDFs are gone, so those weights go by the light that arrives.
    const float fresh_here = target(&scene, fresh.light, &own, 0) + 1e-30f;
    float fresh_share = count > 0 ? 0.0f : 1.0f;
    for (int i = 0; i < count; ++i) {
      const Reservoir other = last[found[i]];
      const float share = other.normal.w / learned, there = learned * target(&scene, other.light, &other, 0);
      const float weight = share * there / (there + target(&scene, other.light, &own, 0) + 1e-30f);
      offer(&own, other.light, weight * target(&scene, other.light, &own, &bsdf) * other.position.w,
            rk_random(&random));
      fresh_share += share * fresh_here / (fresh_here + learned * target(&scene, fresh.light, &other, 0));
    }
    offer(&own, fresh.light, fresh_share * fresh.position.w, rk_random(&random));
    own.position.w /= target(&scene, own.light, &own, &bsdf) + 1e-30f;
    own.normal.w = fmin(learned + 1.0f, memory);

    const RkLightSample light = rk_light_from(&scene, own.light, surface.position);
    if (own.position.w > 0.0f)
      color += rk_evaluate_bsdf(&scene, &bsdf, light.direction).value * light.weight * own.position.w *
               rk_transmittance(&scene, rk_shadow_ray(&surface, light));
  }
  reservoirs[(~rk_launch & 1) * width * height + pixel.y * width + pixel.x] = own;
  rk_accumulate(&scene, frame, accumulator, color);
}
