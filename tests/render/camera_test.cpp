#include "render/upload/packed_camera.h"
#include "support/devices.h"

namespace raykiln {
namespace {

constexpr const char* round_trip_source = R"(
#include <camera/camera.h>
kernel void round_trip(RkCamera camera, global float4* places) {
  const float4 place = places[get_global_id(0)];
  const RkViewLine line = rk_view_line(&camera, make_float2(place.x, place.y));
  const RkProjected projected = rk_project(&camera, line.offset + line.slope * place.z);
  const float2 pixel = rk_screen_to_pixels(&camera, projected.screen);
  places[get_global_id(0)] = make_float4(pixel.x, pixel.y, projected.depth, 0.0f);
})";

class Cameras : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Cameras);

TEST_P(Cameras, ProjectWhatTheyUnproject) {
  const Camera perspective{.name = "perspective", .position = {1, 2, 3}, .up = {0.2, 1, 0}, .fov = 70};
  const Camera orthographic{.name = "orthographic", .position = {1, 2, 3}, .orthographic_height = 5};
  // Pixels, and depths.
  const std::vector<vec4> places{{0.5f, 0.5f, 1, 0}, {150, 100, 0.3f, 0}, {299, 20, 40, 0}, {31, 199, 7, 0}};
  const auto kernel = device().build({.text = round_trip_source})->kernel("round_trip");
  for (const Camera& camera : {perspective, orthographic}) {
    const auto buffer = device().upload(places);
    kernel->set("camera", pack_camera(camera, {300, 200}, dvec3(0)));
    kernel->set("places", *buffer);
    device().launch(*kernel, {.threads = {places.size(), 1, 1}, .block = ivec3(1)});
    const auto found = buffer->read<vec4>();
    for (size_t i = 0; i < places.size(); ++i)
      EXPECT_LT(distance(found[i], places[i]), 1e-3) << camera.name << ' ' << i;
  }
}

}  // namespace
}  // namespace raykiln
