#include "jobs/denoising.h"

#include <cstdlib>
#include "box_scene.h"
#include "jobs/sampling.h"
#include "support/devices.h"

namespace raykiln {
namespace {

class StillDenoising : public DeviceTest {
 protected:
  void shoot(ivec2 size, int samples) {
    scene = box_scene(size);
    crew.emplace(hire_devices({device().info()}), scene);
    film.clear({{ivec2(0), size}});
    fill_film(*crew, film, {samples});
    guides = trace_guides(*crew, film.shot, samples, Oversight().is_stopped).value_or(GuideImage());
  }

  FloatImage denoised(StillDenoiser& denoiser) const {
    return denoiser.denoise(film, guides, scene.camera, film.size().y, Oversight().is_stopped)
        .value_or(FloatImage());
  }

  /// The denoised picture's error over the noisy one's.
  double share_of_error_left(StillDenoiser& denoiser) {
    shoot({64, 64}, 4);
    const FloatImage noisy = develop_film(film), smooth = denoised(denoiser);
    film.clear({film.shot.region, 64});
    fill_film(*crew, film, {64});
    const FloatImage truth = develop_film(film);
    // Below the lamp, whose edges no denoiser can know.
    const auto error = [&](const FloatImage& picture) {
      double sum = 0;
      for (size_t i = 16 * 64; i < truth.pixels.size(); ++i)
        sum += std::pow(distance(picture.pixels.at(i), truth.pixels[i]), 2);
      return sum;
    };
    EXPECT_FALSE(denoiser.denoise(film, guides, scene.camera, 64, [] { return true; }));
    return error(smooth) / error(noisy);
  }

  Scene scene;
  std::optional<Crew> crew;
  Film film;
  GuideImage guides;
};

TEST_P(StillDenoising, BuiltInHalvesTheError) {
  EXPECT_LT(share_of_error_left(*make_builtin_denoiser(device().info())), 0.5);
}

TEST_P(StillDenoising, OidnHalvesTheError) {
  std::unique_ptr<StillDenoiser> oidn;
  try {
    oidn = open_oidn();
  } catch (const Error& absence) {
    if (std::getenv("RAYKILN_OIDN")) throw;
    GTEST_SKIP() << absence.what();
  }
  EXPECT_LT(share_of_error_left(*oidn), 0.5);
}

TEST_P(StillDenoising, BuiltInLeavesNoSeamsBetweenTiles) {
  shoot({24, 700}, 2);
  const FloatImage whole = denoised(*make_builtin_denoiser(device().info()));
  const FloatImage tiled = denoised(*make_builtin_denoiser(device().info(), 1));
  double difference = 0, light = 0;
  for (size_t i = 0; i < whole.pixels.size(); ++i) {
    difference += distance(whole.pixels[i], tiled.pixels.at(i));
    light += length(vec3(whole.pixels[i]));
  }
  EXPECT_LT(difference / light, 0.005);
}

RAYKILN_ON_EVERY_DEVICE(StillDenoising);

}  // namespace
}  // namespace raykiln
