#include "render/denoise/denoiser.h"

#include <random>
#include "core/resources.h"
#include "document/assembler.h"
#include "io/file_cache.h"
#include "io/scene_file.h"
#include "render/path/path_tracer.h"
#include "support/devices.h"
#include "viewer/edit/navigation.h"

namespace raykiln {
namespace {

using Colors = std::vector<vec4>;

/// The lamp is clipped, as on a screen, or its edge would be all that counts.
double mean_squared_error(const Colors& image, const Colors& truth) {
  double sum = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    const vec3 difference = min(vec3(image[i]), 1.f) - min(vec3(truth[i]), 1.f);
    sum += dot(difference, difference);
  }
  return sum / double(truth.size());
}

/// Of all but the lamp and its edge.
double brightness(const Colors& image, const Colors& truth) {
  double sum = 0;
  for (size_t i = 0; i < truth.size(); ++i)
    if (truth[i].x < 0.7f) sum += image[i].x + image[i].y + image[i].z;
  return sum;
}

class Denoising : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Denoising);

// One test, since each would build the same kernels and the same converged image.
TEST_P(Denoising, LowersTheErrorAndKeepsTheLightAtRestAndInMotion) {
  constexpr ivec2 size(96, 96);
  constexpr uint64_t pixels = uint64_t(size.x) * size.y;
  FileCache files;
  Scene scene =
      SceneAssembler(files).assemble(describe_scene({data_folder() / "scenes/cornell-box.toml"})).scene;
  scene.render.size = size;
  scene.camera.fov = 30;
  const Camera last_camera = scene.camera;
  PathTracer tracer(device(), scene);
  Guides guides(device(), tracer.device_scene());
  Denoiser denoiser(device());
  const auto frame = device().create_texture({.size = {size, 1}});

  const auto read_frame = [&] {
    Colors colors(pixels);
    frame->read({&colors[0].x, 4 * pixels});
    return colors;
  };
  const auto trace = [&](int samples) {
    ++scene.render.seed;
    const SampleRange shot{{ivec2(0), size}};
    tracer.restart(scene, shot);
    guides.restart(shot);
    while (tracer.samples() < samples)
      tracer.advance({.paths = pixels * samples, .sample_limit = samples}, *frame);
    guides.follow(pixels * samples, pixels * samples);
    tracer.present(*frame);
    return read_frame();
  };
  const Colors truth = trace(128);
  const double noisy_error = mean_squared_error(trace(1), truth);
  std::map<Denoiser::Filter, double> moving_errors, flickers;
  for (const Denoiser::Filter filter : {Denoiser::Filter::quick, Denoiser::Filter::neural}) {
    const auto denoise = [&](Denoiser::History history) {
      denoiser.begin_view(scene.camera, size, history, false);
      denoiser.start(tracer.film(), guides, tracer.samples(), filter);
      EXPECT_TRUE(denoiser.advance(INFINITY, *frame));
      return read_frame();
    };
    trace(1);
    const Colors single = denoise(Denoiser::History::discard);
    EXPECT_LT(mean_squared_error(single, truth), noisy_error / 4);
    EXPECT_NEAR(brightness(single, truth) / brightness(truth, truth), 1, 0.04);

    // Slices short of the last leave the frame alone, and do no harm to a fresh start.
    denoiser.start(tracer.film(), guides, 1, filter);
    for (int slice = 0; slice < 4; ++slice) EXPECT_FALSE(denoiser.advance(0, *frame));
    EXPECT_TRUE(read_frame() == single);
    denoiser.start(tracer.film(), guides, 1, filter);
    while (!denoiser.advance(0, *frame)) {
    }
    EXPECT_TRUE(read_frame() == single);

    Colors orbited;
    for (int step = 12; step >= 0; --step) {
      scene.camera = viewer::orbit(last_camera, {0.01 * step, 0});
      trace(1);
      orbited = denoise(Denoiser::History::reuse);
    }
    // Below the lamp, whose aliased edge is the same for both filters.
    const auto lower = [](const Colors& image) { return Colors(image.begin() + pixels / 4, image.end()); };
    moving_errors[filter] = mean_squared_error(lower(orbited), lower(truth));
    EXPECT_LT(mean_squared_error(orbited, truth), 0.7 * mean_squared_error(single, truth));
    EXPECT_NEAR(brightness(orbited, truth) / brightness(truth, truth), 1, 0.04);
    // A camera that has all but stopped shows only the change of noise.
    for (int step = 0; step < 8; ++step) {
      trace(1);
      const Colors next = denoise(Denoiser::History::reuse);
      flickers[filter] += mean_squared_error(next, std::exchange(orbited, next));
    }
  }
  EXPECT_LT(moving_errors[Denoiser::Filter::neural], moving_errors[Denoiser::Filter::quick]);
  EXPECT_LT(flickers[Denoiser::Filter::neural], flickers[Denoiser::Filter::quick]);
}

TEST_P(Denoising, GivesTheSamePixelsInTiles) {
  constexpr ivec2 size(24, 500);
  std::mt19937 random(1);
  std::vector<RkFilmPixel> pixels(size_t(size.x) * size.y);
  for (RkFilmPixel& pixel : pixels) {
    const float sum = std::gamma_distribution<float>(32, 0.5f)(random);
    pixel = {vec4(vec3(sum), float(random() % 32)), 2 * sum * sum / 32, 32};
  }
  const auto film = device().upload(pixels);
  const auto guides =
      device().upload(std::vector(pixels.size(), RkGuide{vec4(16), {0, 0, 32, 128}, {0, 0, 0, 32}}));
  for (const ivec2 shape : {size, ivec2(size.y, size.x)}) {
    const auto denoised = [&](size_t tile_pixels) {
      TiledFilter filter(device(), tile_pixels);
      WorkList work;
      filter.plan({shape, film.get(), guides.get(), 32, true, film.get()}, work);
      while (!work.is_done()) work.run(0);
      return filter.colors().read<vec4>();
    };
    EXPECT_TRUE(denoised(pixels.size()) == denoised(pixels.size() * 4 / 5));
  }
}

}  // namespace
}  // namespace raykiln
