#pragma once

#include <math/sampling.h>
#include <shading/surface.h>

// Sampling one light, and meeting it with a ray.

typedef struct {
  float3 direction;  ///< Towards the light.
  float distance;    ///< RK_FAR for the sun and the environment.
  float3 weight;     ///< Radiance over density; black where there is no light.
  float density;     ///< In solid angle; 0 for a light of no size, which no ray can meet.
} RkLightSample;

RK_INLINE float rk_spot_fade(RkLight light, float3 towards_light) {
  return rk_square(rk_saturate(-dot(rk_xyz(light.first), towards_light) * light.second.x + light.second.y));
}

/// 1 - cos of the cone that a sphere fills, or 0 where it counts as a point.
RK_INLINE float rk_sphere_cone(float radius, float distance2) {
  const float sine2 = radius * radius / distance2;
  return sine2 > 1e-9f && sine2 < 1.0f ? sine2 / (1.0f + sqrt(1.0f - sine2)) : 0.0f;
}

RK_INLINE float rk_sphere_distance(float3 to_centre, float radius, float3 direction) {
  const float along = dot(to_centre, direction);
  const float3 aside = to_centre - direction * along;
  return along - rk_safe_sqrt(radius * radius - dot(aside, aside));
}

RK_INLINE float rk_cone_density(float height) {
  return height > 0.0f ? 1.0f / (2.0f * RK_PI * height) : 0.0f;
}

RK_INLINE void rk_sample_sun(RkLight light, float2 u, RkLightSample* sample) {
  const float height = light.first.w;
  sample->direction = height > 0.0f ? rk_sample_cone(rk_xyz(light.first), height, u) : rk_xyz(light.first);
  sample->density = rk_cone_density(height);
  sample->weight = rk_xyz(light.color) * (height > 0.0f ? 2.0f * RK_PI * height : 1.0f);
}

RK_INLINE void rk_sample_point(RkLight light, float3 from, float2 u, RkLightSample* sample) {
  const float3 to_centre = rk_xyz(light.place) - from;
  const float distance2 = dot(to_centre, to_centre), height = rk_sphere_cone(light.place.w, distance2);
  sample->distance = sqrt(distance2);
  sample->direction = to_centre * (1.0f / sample->distance);
  sample->density = rk_cone_density(height);
  sample->weight = rk_xyz(light.color) * (rk_spot_fade(light, sample->direction) / distance2);
  if (height > 0.0f) {
    sample->direction = rk_sample_cone(sample->direction, height, u);
    sample->distance = rk_sphere_distance(to_centre, light.place.w, sample->direction);
    sample->weight *= 2.0f / (2.0f - height);
  }
}

/// A rectangle or an emissive triangle, uniformly by area.
RK_INLINE void rk_sample_patch(const RkScene* scene, RkLight light, float3 from, float2 u,
                               RkLightSample* sample) {
  const float3 first = rk_xyz(light.first), second = rk_xyz(light.second);
  const float3 normal = rk_normalize_scaled(rk_exact_cross(first, second));
  const float2 at = light.kind == RK_LIGHT_TRIANGLE ? rk_sample_triangle(u) : u;
  const float3 offset = rk_xyz(light.place) - from + first * at.x + second * at.y;
  const float distance2 = dot(offset, offset);
  sample->distance = sqrt(distance2);
  sample->direction = offset * (1.0f / sample->distance);
  float cosine = -dot(normal, sample->direction);
  float3 radiance = rk_xyz(light.color);
  if (light.kind == RK_LIGHT_TRIANGLE) {
    global const RkMaterial* material = scene->materials + light.material;
    cosine = material->flags & RK_MATERIAL_DOUBLE_SIDED ? fabs(cosine) : cosine * light.first.w;
    if (material->emission_map != RK_NONE) {
      const RkVertexAttributes attributes = rk_interpolate_attributes(scene, scene->triangles[light.triangle], at.x, at.y);
      radiance *= rk_xyz(rk_read_map(scene, scene->maps[material->emission_map], attributes.uvs));
    }
    if (RK_HAS_CUTOUTS) radiance *= rk_opacity(scene, light.material, light.triangle, at.x, at.y);
  }
  if (!(cosine > 1e-6f)) return;
  sample->density = distance2 / (cosine * light.place.w);
  sample->weight = radiance * (1.0f / sample->density);
  // Short of the light's own surface, with room for the rounding of an instance's transform.
  sample->distance -= 4.0f * rk_triangle_error(rk_xyz(light.place), first, second, normal) / cosine +
                      2e-6f * sample->distance / cosine;
}

RK_INLINE RkLightSample rk_no_light() {
  RkLightSample sample;
  sample.direction = make_float3(0.0f, 1.0f, 0.0f);
  sample.distance = RK_FAR;
  sample.weight = rk_splat3(0.0f);
  sample.density = 0.0f;
  return sample;
}

/// One light alone, as if it had been the only choice.
RK_INLINE RkLightSample rk_sample_one_light(const RkScene* scene, RkLight light, float3 from, float2 u) {
  RkLightSample sample = rk_no_light();
  if (light.kind >= RK_LIGHT_RECT)
    rk_sample_patch(scene, light, from, u, &sample);
  else if (light.kind == RK_LIGHT_POINT)
    rk_sample_point(light, from, u, &sample);
  else
    rk_sample_sun(light, u, &sample);
  return sample;
}

/// The ray that finds whether a light sampled from `from` shines on `origin`, which lies close by.
RK_INLINE RkRay rk_ray_to_light(float3 origin, float3 from, RkLightSample light) {
  if (light.distance >= RK_FAR) return rk_ray(origin, light.direction, RK_FAR);
  const float3 offset = from - origin + light.direction * fmax(light.distance, 0.0f);
  const float distance = rk_length(offset);
  // A point light may lie in a ceiling.
  return rk_ray(origin, offset * (1.0f / distance), light.distance > 0.0f ? distance * (1.0f - 1e-5f) : 0.0f);
}

RK_INLINE RkRay rk_shadow_ray(const RkSurface* surface, RkLightSample light) {
  return rk_ray_to_light(rk_spawn_origin(surface, light.direction), surface->position, light);
}

/// xyz: the radiance that the ray meets on a sun, a sphere or a rectangle within its reach. w: the density
/// of sampling that. These lights block nothing.
RK_INLINE float4 rk_intersect_light(RkLight light, RkRay ray) {
  const float4 nothing = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  const float3 color = rk_xyz(light.color), to_place = rk_xyz(light.place) - ray.origin;
  if (light.kind == RK_LIGHT_SUN) {
    if (ray.reach < RK_FAR || !rk_within_cone(rk_xyz(light.first), light.first.w, ray.direction))
      return nothing;
    return rk_float4(color, rk_cone_density(light.first.w));
  }
  if (light.kind == RK_LIGHT_POINT) {
    const float radius = light.place.w, height = rk_sphere_cone(radius, dot(to_place, to_place));
    const float3 axis = rk_normalize(to_place);
    if (height <= 0.0f || !rk_within_cone(axis, height, ray.direction) ||
        rk_sphere_distance(to_place, radius, ray.direction) > ray.reach)
      return nothing;
    return rk_float4(color * (rk_spot_fade(light, axis) / (RK_PI * radius * radius)),
                     rk_cone_density(height));
  }
  const float3 first = rk_xyz(light.first), second = rk_xyz(light.second);
  const float3 normal = rk_normalize_scaled(cross(first, second));
  const float cosine = -dot(normal, ray.direction), distance = -dot(normal, to_place) / cosine;
  const float3 at = ray.direction * distance - to_place;
  const float u = dot(at, first) / dot(first, first), v = dot(at, second) / dot(second, second);
  // The allowance lets a rectangle lie in a ceiling.
  if (!(cosine > 1e-6f && distance > 0.0f && distance * (1.0f - 1e-5f) < ray.reach && fmin(u, v) >= 0.0f &&
        fmax(u, v) <= 1.0f))
    return nothing;
  return rk_float4(color, distance * distance / (cosine * light.place.w));
}
