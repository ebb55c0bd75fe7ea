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

RAYKILN_ON_EVERY_DEVICE(ResumedTracer);

}  // namespace
}  // namespace raykiln
