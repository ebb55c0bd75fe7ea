#include "box_scene.h"
#include "render/path/path_tracer.h"
#include "support/devices.h"

namespace raykiln {
namespace {

class ResumedTracer : public DeviceTest {};

TEST_P(ResumedTracer, GivesListedPixelsTheSumsOfAnUnbrokenRender) {
  const Scene scene = box_scene({21, 10});
  const Region whole{ivec2(0), scene.render.size};
  PathTracer tracer(device(), scene);
  const auto frame = device().create_texture({.size = ivec3(1)});
  const auto trace = [&](int samples) {
    while (tracer.advance({.paths = 500, .sample_limit = samples}, *frame) > 0) continue;
    return tracer.film().read<RkFilmPixel>();
  };
  tracer.restart(scene, {whole});
  const auto unbroken = trace(5);
  tracer.restart(scene, {whole});
  const auto begun = trace(2);

  tracer.resume({whole, 2}, {}, begun);
  EXPECT_EQ(trace(3), unbroken);
  tracer.resume({.first_sample = 2}, std::vector{9 * 65536u + 20, 4 * 65536u + 3},
                std::vector{begun[209], begun[87]});
  EXPECT_EQ(trace(3), (std::vector{unbroken[209], unbroken[87]}));
}

TEST_P(ResumedTracer, KeepsItsSumsRightUpToTheSampleLimit) {
  // Looking away from the box, it sees only the environment.
  Scene scene = box_scene({1, 1});
  scene.camera = {.position = {0, 1, 9}, .target = {0, 1, 10}};
  scene.environment = {.color = {0.3f, 0.7f, 0.01f}};
  constexpr int limit = 1 << 24, added = 1 << 14, begun = limit - added;
  const vec4 color(scene.environment.color, 1);
  const RkFilmPixel start{color * float(begun), luminance(color) * luminance(color) * begun, begun};
  PathTracer tracer(device(), scene);
  const Region pixel{ivec2(0), ivec2(1)};
  tracer.restart(scene, {pixel});
  tracer.resume({pixel, begun}, {}, std::vector{start});
  const auto frame = device().create_texture({.size = ivec3(1)});
  while (tracer.advance({.paths = 5000, .sample_limit = added}, *frame) > 0) continue;
  const RkFilmPixel end = tracer.film().read<RkFilmPixel>()[0];
  EXPECT_EQ(end.samples, limit);
  for (int i = 0; i < 4; ++i)
    EXPECT_NEAR((end.sum[i] - start.sum[i]) / added, color[i], 1e-3 * color[i]) << i;
  EXPECT_NEAR(std::sqrt((end.luminance_squares - start.luminance_squares) / added), luminance(color), 1e-3);
}

RAYKILN_ON_EVERY_DEVICE(ResumedTracer);

}  // namespace
}  // namespace raykiln
