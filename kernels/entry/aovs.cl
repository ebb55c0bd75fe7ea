// The layers of a tile that say what the camera's rays meet.
#include <math/rows.h>
#include <raykiln.h>
#include <shared/aov_data.h>

#define RK_AOV_PARAMETER(name, type, channels) , global type* name##_layer
#define RK_AOV_BIT(name, type, channels) name##_bit,
enum { RK_SURFACE_AOVS(RK_AOV_BIT) };
#define RK_WANTS(name) (wanted >> name##_bit & 1u)

RK_INLINE float3 next_position(const RkScene* scene, const RkSurface* surface, global const RkMotion* motion,
                               global const float4* shifts) {
  const float3 moved = rk_transform_point(rk_load_transform(motion->to_next), surface->position);
  if (!motion->deforms) return moved;
  const RkTriangle triangle = rk_load_triangle(scene, surface->primitive);
  const float3 a = rk_xyz(shifts[triangle.a + motion->shift_offset]),
               b = rk_xyz(shifts[triangle.b + motion->shift_offset]),
               c = rk_xyz(shifts[triangle.c + motion->shift_offset]);
  return moved + a + (b - a) * surface->barycentrics.x + (c - a) * surface->barycentrics.y;
}

/// Each point is relative to its camera. Projecting both gives exactly 0 where nothing moves.
RK_INLINE float2 flow_between(const RkCamera* camera, float3 point, const RkCamera* next_camera,
                              float3 next_point) {
  const RkProjected now = rk_project(camera, point), next = rk_project(next_camera, next_point);
  if (!(next.depth > 0.0f)) return make_float2(RK_UNKNOWN_FLOW, RK_UNKNOWN_FLOW);
  const float2 from = rk_screen_to_pixels(camera, now.screen),
               to = rk_screen_to_pixels(next_camera, next.screen);
  // A fused multiplication would leave its rounding error in the difference.
  return make_float2(to.x == from.x ? 0.0f : to.x - from.x, to.y == from.y ? 0.0f : to.y - from.y);
}

/// The tile begins at `first_row` of the layers, which are as wide as it is.
kernel void trace_aovs(RK_SCENE, RkCamera next_camera, global const RkMotion* motions,
                       global const float4* shifts, int2 corner, int2 size, int first_row, int samples,
                       uint wanted RK_SURFACE_AOVS(RK_AOV_PARAMETER)) {
  RkScene scene = RK_OPEN_SCENE;
  const RkCamera* camera = &scene.world.camera;
  const int2 within = rk_pixel(), pixel = make_int2(corner.x + within.x, corner.y + within.y);
  if (within.x >= size.x || within.y >= size.y) return;
  float3 albedo = rk_splat3(0.0f), normal = rk_splat3(0.0f), position = rk_splat3(0.0f);
  float2 flow = make_float2(0.0f, 0.0f);
  float depth = 0.0f;
  uint object = 0u, material = 0u;
  // The last ray goes through the centre. One loop keeps one copy of the traversal to compile.
  for (int sample = 0; sample <= samples; ++sample) {
    RkRandom random = rk_pixel_random(&scene, pixel, sample);
    const RkRay ray = sample < samples
                          ? rk_camera_ray(&scene, pixel, &random)
                          : rk_ray_through(&scene, make_float2((float)pixel.x + 0.5f, (float)pixel.y + 0.5f));
    const RkHit hit = rk_camera_hit(&scene, ray);
    if (!rk_is_hit(hit)) {
      // The environment is infinitely far, and a backdrop keeps still.
      if (sample == samples && RK_WANTS(flow) && !RK_HAS_BACKDROP && camera->kind == RK_CAMERA_PERSPECTIVE &&
          next_camera.kind == RK_CAMERA_PERSPECTIVE)
        flow = flow_between(camera, ray.direction, &next_camera, ray.direction);
      continue;
    }
    const RkSurface surface = rk_surface(&scene, ray, hit);
    if (sample < samples) {
      albedo += surface.base_color / (float)samples;
      normal += surface.normal;
      continue;
    }
    object = rk_object_id(&surface);
    material = surface.material + 1u;
    depth = hit.distance * rk_depth_per_distance(camera, ray.direction);
    position = surface.position + rk_scene_origin(&scene);
    if (RK_WANTS(flow))
      flow = flow_between(camera, surface.position - rk_float3(camera->position), &next_camera,
                          next_position(&scene, &surface, motions + surface.object, shifts) -
                              rk_float3(next_camera.position));
  }
  if (dot(normal, normal) > 0.0f) normal = rk_normalize(normal);

  const size_t at = (size_t)(first_row + within.y) * size.x + within.x;
  if (RK_WANTS(albedo)) rk_store3(albedo_layer, at, albedo);
  if (RK_WANTS(normal)) rk_store3(normal_layer, at, normal);
  if (RK_WANTS(position)) rk_store3(position_layer, at, position);
  if (RK_WANTS(flow)) rk_store2(flow_layer, at, flow);
  if (RK_WANTS(depth)) depth_layer[at] = depth;
  if (RK_WANTS(object)) object_layer[at] = (int)object;
  if (RK_WANTS(material)) material_layer[at] = (int)material;
}
