#include "render/device_scene.h"
#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

// It includes no traversal, and makes its hit as any other tracer would.
constexpr const char* own_hit_source = R"(
#include <shading/surface.h>
kernel void shade(RK_SCENE, uint object, uint instance, uint triangle, global float4* out) {
  const RkScene scene = RK_OPEN_SCENE;
  const RkHit hit = {1.0f, 0.25f, 0.5f, scene.objects[object].first_triangle + triangle, instance};
  const RkSurface surface = rk_surface(&scene, rk_ray(rk_splat3(0.0f), make_float3(0.0f, 0.0f, -1.0f), RK_FAR), hit);
  out[0] = rk_float4(surface.position, (float)surface.object);
  out[1] = rk_float4(surface.base_color, 0.0f);
})";

class Hits : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Hits);

TEST_P(Hits, CanBeShadedWithoutTheBvh) {
  Scene scene = empty_scene();
  const auto shared = sphere_mesh(1, true);
  add_object(scene, sphere_mesh(2, false), lambertian({1, 0, 0}), moved({5, 0, 0}));
  add_object(scene, shared, lambertian({0, 1, 0}), moved({0, 3, 0}, {1, 2, 3}));
  add_object(scene, sphere_mesh(1, false), lambertian({0, 0, 1}), moved({0, 0, -4}, dvec3(2)));
  add_object(scene, shared, lambertian({1, 1, 0}), moved({-3, 0, 0}, {-1, 1, 1}));
  const DeviceScene uploaded(device(), scene);
  const auto kernel =
      device().build({.text = own_hit_source, .defines = uploaded.defines()})->kernel("shade");
  const auto out = device().create_buffer(2 * sizeof(vec4));
  uploaded.bind(*kernel);
  kernel->set("out", *out);

  for (uint32_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const uint32_t triangle = 2 * i + 1;
    kernel->set("object", i);
    kernel->set("instance", object.mesh == shared ? i : RK_NONE);
    kernel->set("triangle", triangle);
    device().launch(*kernel, {.block = ivec3(1)});
    const auto found = out->read<vec4>();
    const auto corner = [&](int which) {
      return object.mesh->positions[object.mesh->triangles[triangle][which]];
    };
    const vec3 position =
        object.transform * dvec4(0.25f * corner(0) + 0.25f * corner(1) + 0.5f * corner(2), 1);
    EXPECT_LT(distance(vec3(found[0]), position), 1e-5) << i;
    EXPECT_EQ(found[0].w, i);
    EXPECT_EQ(vec3(found[1]), scene.materials[object.materials[0]].base_color) << i;
  }
}

}  // namespace
}  // namespace raykiln
