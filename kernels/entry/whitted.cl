// The classic renderer of clray: ambient, diffuse and Phong terms, hard shadows, and mirror bounces.
#include <raykiln.h>

/// A lamp over the viewer's shoulder, for a scene with no lights. Its irradiance is pi, which makes a surface
/// as bright as its Kd, as it does for the path tracer.
RK_INLINE RkLightSample default_light(const RkWorld* world, float3 position) {
  const float3 shoulder = rk_float3(world->camera.up) * 0.15f - rk_float3(world->camera.right) * 0.1f;
  const float3 offset =
      rk_float3(world->camera.position) + shoulder * world->camera.focus_distance - position;
  RkLightSample lamp = rk_no_light();
  lamp.distance = rk_length(offset);
  lamp.direction = offset * (1.0f / lamp.distance);
  lamp.weight = rk_splat3(RK_PI);
  return lamp;
}

/// One of the scene's lights, as a point or a direction.
RK_INLINE RkLightSample hard_light(const RkScene* scene, uint index, float3 position) {
  if (scene->world.analytic_lights == 0u) return default_light(&scene->world, position);
  RkLight light = scene->lights[index];
  if (light.kind == RK_LIGHT_POINT) {
    light.as.point.radius = 0.0f;
  } else if (light.kind == RK_LIGHT_SUN && light.as.sun.cone_height > 0.0f) {
    const float height = light.as.sun.cone_height;
    light.as.sun.color = rk_pack3(rk_float3(light.as.sun.color) * (RK_PI * height * (2.0f - height)));
    light.as.sun.cone_height = 0.0f;
  }
  return rk_sample_one_light(scene, light, position, make_float2(0.5f, 0.5f));
}

RK_INLINE float3 phong_light(RkScene* scene, const RkSurface* surface, float3 mirrored, float ambient,
                             bool shadows) {
  global const RkMaterial* material = scene->materials + surface->material;
  const float3 diffuse = rk_float3(material->phong_diffuse) * surface->color_factor;
  float3 sum = surface->emission + diffuse * ambient;
  for (uint i = 0; i < max(scene->world.analytic_lights, 1u); ++i) {
    const RkLightSample light = hard_light(scene, i, surface->position);
    const float cosine = dot(surface->normal, light.direction), alignment = dot(mirrored, light.direction);
    if (cosine <= 0.0f || (shadows && rk_occluded(scene, rk_shadow_ray(surface, light)))) continue;
    const float highlight = alignment > 0.0f ? pow(alignment, material->phong_exponent) : 0.0f;
    sum +=
        (diffuse * cosine + rk_float3(material->phong_specular) * highlight) * light.weight * (1.0f / RK_PI);
  }
  return sum;
}

kernel void render(write_only image2d_t frame, global float4* accumulator, int sample, RK_SCENE,
                   int shadows,      // = 1 [0, 1]
                   int reflections,  // = 1 [0, 1]
                   int depth,        // = 5 [0, 16]
                   float ambient) {  // = 0.1 [0, 1]
  RkScene scene = RK_OPEN_SCENE;
  if (!rk_in_frame(&scene, rk_pixel())) return;
  RkRandom random = rk_pixel_random(&scene, rk_pixel(), sample);
  RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
  float3 color = rk_splat3(0.0f), weight = rk_splat3(1.0f);
  for (int bounce = 0; rk_max3(weight) > 1e-3f; ++bounce) {
    const RkHit hit = rk_camera_hit(&scene, ray);
    if (!rk_is_hit(hit)) {
      color += weight * rk_environment(&scene, ray.direction);
      break;
    }
    const RkSurface surface = rk_surface(&scene, ray, hit);
    const float3 mirrored = rk_reflect(ray.direction, surface.normal);
    color += weight * phong_light(&scene, &surface, mirrored, ambient, shadows != 0);
    if (!reflections || bounce >= depth) break;
    weight *= rk_float3(scene.materials[surface.material].mirror);
    ray = rk_leave(&surface, mirrored, RK_FAR);
  }
  rk_accumulate(&scene, frame, accumulator, color);
}
