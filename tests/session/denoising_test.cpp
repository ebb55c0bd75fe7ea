#include "session/denoise/image_denoiser.h"

#include <cstdlib>
#include <random>
#include "box_scene.h"
#include "core/resources.h"
#include "render/denoise/guides.h"
#include "render/denoise/neural_filter.h"
#include "session/denoise/kernel_inputs.h"
#include "session/devices/aovs.h"
#include "session/devices/sampling.h"
#include "support/devices.h"

namespace raykiln {
namespace {

class ImageDenoising : public DeviceTest {
 protected:
  void render(ivec2 size, int samples) {
    scene = box_scene(size);
    pool.emplace(open_devices({device().info()}), scene, cache);
    film.clear({{ivec2(0), size}});
    fill_film(*pool, film, {samples});
    guides = trace_guides(*pool, film.range, samples, Callbacks().is_stopped).value_or(GuideImage());
  }

  FloatImage denoised(ImageDenoiser& denoiser) const {
    return denoiser.denoise(film, guides, Callbacks().is_stopped).value_or(FloatImage());
  }

  /// The denoised image's error over the noisy one's.
  double share_of_error_left(ImageDenoiser& denoiser) {
    render({64, 64}, 4);
    const FloatImage noisy = resolve_film(film), smooth = denoised(denoiser);
    film.clear({film.range.region, 64});
    fill_film(*pool, film, {64});
    const FloatImage truth = resolve_film(film);
    // Below the lamp, whose edges no denoiser can know.
    const auto error = [&](const FloatImage& image) {
      double sum = 0;
      for (size_t i = 16 * 64; i < truth.pixels.size(); ++i)
        sum += std::pow(distance(image.pixels.at(i), truth.pixels[i]), 2);
      return sum;
    };
    EXPECT_FALSE(denoiser.denoise(film, guides, [] { return true; }));
    return error(smooth) / error(noisy);
  }

  void expect_a_clean_shadow_and_outline(ImageDenoiser& denoiser) {
    // A wall whose left half is opaque. On its right, each of 16 samples is shadowed with a chance of a
    // quarter.
    constexpr int side = 64, samples = 16;
    film.clear({{ivec2(0), ivec2(side)}});
    guides = {1, std::vector(film.pixels.size(), RkGuide{vec4(1), {0, 0, 1, 4}, {0, 0, 0, 1}})};
    std::mt19937 random(1);
    for (size_t i = 0; i < film.pixels.size(); ++i)
      film.pixels[i] = {.sum = {0, 0, 0, i % side < side / 2 ? samples : 0},
                        .samples = samples,
                        .caught_light = float(std::binomial_distribution(samples, 0.75)(random)),
                        .caught_unshadowed = samples};
    const FloatImage smooth = denoised(denoiser);
    double squares = 0;
    for (int y = 0; y < side; ++y) {
      EXPECT_GT(smooth.at(side / 2 - 1, y).a, 0.9) << y;
      for (int x = side / 2; x < side; ++x) squares += std::pow(smooth.at(x, y).a - 0.25, 2);
    }
    EXPECT_LT(squares / (0.5 * side * side), 0.1 * 0.25 * 0.75 / samples);
  }

  Scene scene;
  GeometryCache cache;
  std::optional<DevicePool> pool;
  Film film;
  GuideImage guides;
};

TEST_P(ImageDenoising, BuiltInHalvesTheError) {
  EXPECT_LT(share_of_error_left(*make_builtin_denoiser(device().info())), 0.5);
}

TEST_P(ImageDenoising, BuiltInCleansAShadowInAlphaAndKeepsAnOutline) {
  expect_a_clean_shadow_and_outline(*make_builtin_denoiser(device().info()));
}

TEST_P(ImageDenoising, BuiltInOnlyGetsCleanerAndKeepsTheLight) {
  // Fine stripes of light, which the guides know nothing of, on a wall.
  constexpr int side = 64;
  const auto truth = [](size_t i) {
    return 0.3f + 0.03f * std::sin(float(i % side) * 2 + float(i / side % side));
  };
  film.clear({{ivec2(0), ivec2(side)}});
  const auto denoiser = make_builtin_denoiser(device().info());
  std::mt19937 random(1);
  double last_error = INFINITY;
  for (const float samples : {4.f, 64.f, 1024.f, 16384.f, 262144.f}) {
    const float count = float(Guides::samples_for(int(samples)));
    guides = {int(count),
              std::vector(film.pixels.size(),
                          RkGuide{vec4(0.5f * count), vec4(0, 0, 1, 4) * count, {0, 0, 0, count}})};
    for (size_t i = 0; i < film.pixels.size(); ++i) {
      // Each sample is exponentially distributed.
      const float sum = std::gamma_distribution<float>(samples, truth(i))(random);
      film.pixels[i] = {
          .sum = vec4(vec3(sum), samples), .luminance_squares = 2 * sum * sum / samples, .samples = samples};
    }
    const FloatImage noisy = resolve_film(film), smooth = denoised(*denoiser);
    double error = 0, noisy_error = 0, light = 0, noisy_light = 0;
    for (size_t i = 0; i < film.pixels.size(); ++i) {
      error += std::pow(smooth.pixels[i].g - truth(i), 2);
      noisy_error += std::pow(noisy.pixels[i].g - truth(i), 2);
      light += smooth.pixels[i].g;
      noisy_light += noisy.pixels[i].g;
    }
    // In the end it is the film itself, but for rounding.
    EXPECT_LT(error, (samples < 100 ? 0.5 : 1.001) * noisy_error) << samples;
    EXPECT_LT(error, last_error) << samples;
    last_error = error;
    EXPECT_NEAR(light / noisy_light, 1, 0.01) << samples;
  }
}

TEST_P(ImageDenoising, BuiltInLeavesAConvergedShadowAsItIs) {
  constexpr int side = 64;
  constexpr float samples = 4096;
  const auto shadow = [](size_t i) {
    return 0.4f + 0.3f * std::sin(0.7f * float(i % side) + 0.3f * float(i / side % side));
  };
  film.clear({{ivec2(0), ivec2(side)}});
  guides = {512, std::vector(film.pixels.size(), RkGuide{vec4(512), {0, 0, 512, 2048}, {0, 0, 0, 512}})};
  for (size_t i = 0; i < film.pixels.size(); ++i)
    film.pixels[i] = {
        .samples = samples, .caught_light = samples * (1 - shadow(i)), .caught_unshadowed = samples};
  const FloatImage smooth = denoised(*make_builtin_denoiser(device().info()));
  for (size_t i = 0; i < film.pixels.size(); ++i) ASSERT_NEAR(smooth.pixels[i].a, shadow(i), 1e-4) << i;
}

TEST(KernelVariance, FollowsFromAnEarlierImage) {
  constexpr ivec2 size(64);
  FloatImage earlier(size), later(size);
  std::mt19937 random(1);
  // The means of 16 samples whose deviation is 0.4, but for a first row with no noise.
  std::normal_distribution<float> mean(1, 0.1f);
  for (size_t i = 0; i < later.pixels.size(); ++i) {
    const bool is_noisy = i >= 2 * size_t(size.x);
    earlier.pixels[i] = vec4(is_noisy ? mean(random) : 1);
    later.pixels[i] = (earlier.pixels[i] + (is_noisy ? mean(random) : 1)) / 2.f;
  }
  Film film = film_of(later, {{ivec2(0), size}}, 32);
  estimate_variance({{16, earlier}, {31, later}}, film);
  const auto variance = [](const RkFilmPixel& pixel) {
    return pixel.luminance_squares / 32 - std::pow(pixel.sum.g / 32, 2);
  };
  EXPECT_NEAR(variance(film.pixels[5]), 0, 1e-6);
  double sum = 0;
  for (const RkFilmPixel& pixel : film.pixels) sum += variance(pixel);
  EXPECT_NEAR(sum / (62 * 64), 0.5 * 0.4 * 0.4, 0.005);
}

TEST_P(ImageDenoising, BuiltInLeavesNoDarkPatchesBetweenSparks) {
  // An even wall, a fifth of whose light comes as rare sparks.
  constexpr int side = 160;
  constexpr float samples = 4, spark = 100;
  film.clear({{ivec2(0), ivec2(side)}});
  guides = {4, std::vector(film.pixels.size(), RkGuide{vec4(2), {0, 0, 4, 16}, {0, 0, 0, 4}})};
  std::mt19937 random(1);
  for (RkFilmPixel& pixel : film.pixels)
    for (pixel = {}; pixel.samples < samples; ++pixel.samples) {
      const float light = random() % 2000 == 0 ? spark : std::exponential_distribution(5.f)(random);
      pixel.sum += vec4(vec3(light), 1);
      pixel.luminance_squares += light * light;
    }
  const FloatImage smooth = denoised(*make_builtin_denoiser(device().info()));
  double steepest = 0;
  for (int y = 16; y < side - 16; ++y)
    for (int x = 16; x < side - 16; ++x)
      steepest = std::max(steepest, double(std::abs(smooth.at(x + 4, y).g / smooth.at(x, y).g - 1)));
  EXPECT_LT(steepest, 0.1);
}

TEST_P(ImageDenoising, BuiltInLeavesNoDarkRimBesideBlack) {
  // An even wall that ends inside a block, before a backdrop.
  constexpr int side = 64, edge = 29;
  constexpr float samples = 32, light = 0.4f;
  film.clear({{ivec2(0), ivec2(side)}});
  guides = {32, std::vector(film.pixels.size(), RkGuide{vec4(16), {0, 0, 32, 128}, {0, 0, 0, 32}})};
  std::mt19937 random(1);
  for (size_t i = 0; i < film.pixels.size(); ++i) {
    const float sum = std::gamma_distribution<float>(samples, light)(random);
    film.pixels[i] = {.samples = samples};
    if (i % side < edge) film.pixels[i] = {vec4(vec3(sum), samples), 2 * sum * sum / samples, samples};
  }
  const FloatImage smooth = denoised(*make_builtin_denoiser(device().info()));
  double rim = 0;
  for (int y = 0; y < side; ++y)
    for (int x = edge - 6; x < edge; ++x) rim += smooth.at(x, y).g / (6 * side);
  EXPECT_NEAR(rim / light, 1, 0.03);
}

TEST_P(ImageDenoising, BuiltInIgnoresExposureAndContainsBadValues) {
  render({48, 48}, 4);
  const auto denoiser = make_builtin_denoiser(device().info());
  const FloatImage plain = denoised(*denoiser);
  constexpr float gain = 4096;
  for (size_t i = 0; i < film.pixels.size(); ++i) {
    film.pixels[i].sum *= vec4(vec3(gain), 1);
    film.pixels[i].luminance_squares *= gain * gain;
    guides.sums[i].emission *= vec4(vec3(gain), 1);
  }
  const FloatImage bright = denoised(*denoiser);
  for (size_t i = 0; i < plain.pixels.size(); ++i)
    ASSERT_NEAR(bright.pixels[i].g / gain, plain.pixels[i].g, 0.01 * plain.pixels[i].g + 1e-5) << i;

  film.pixels[100].sum = vec4(NAN, INFINITY, -1, 4);
  guides.sums[200] = {vec4(NAN), vec4(NAN), {NAN, 0, 0, 4}};
  for (const vec4 pixel : denoised(*denoiser).pixels)
    ASSERT_TRUE(std::isfinite(pixel.r + pixel.g + pixel.b + pixel.a));
}

TEST_P(ImageDenoising, OidnHalvesTheErrorAndCleansAlpha) {
  std::unique_ptr<ImageDenoiser> oidn;
  try {
    oidn = open_oidn(device().info().is_gpu);
  } catch (const Error& absence) {
    if (std::getenv("RAYKILN_OIDN")) throw;
    GTEST_SKIP() << absence.what();
  }
  EXPECT_LT(share_of_error_left(*oidn), 0.5);
  expect_a_clean_shadow_and_outline(*oidn);
}

TEST_P(ImageDenoising, BuiltInLeavesNoSeamsBetweenTiles) {
  for (const ivec2 size : {ivec2(24, 500), ivec2(500, 24)}) {
    render(size, 2);
    const FloatImage whole = denoised(*make_builtin_denoiser(device().info()));
    EXPECT_TRUE(whole.pixels == denoised(*make_builtin_denoiser(device().info(), 24 * 400)).pixels);
  }
}

class DenoiserKernels : public DeviceTest {};
RAYKILN_ON_EVERY_CODE_PATH(DenoiserKernels);

TEST_P(DenoiserKernels, GiveTheOutputsOfTheTrainingCode) {
  // training/known_outputs.py writes the file.
  constexpr ivec2 size(53, 37);
  constexpr size_t count = size_t(size.x) * size.y;
  const std::string file = read_file(data_folder() / "tests/session/denoised.f32");
  ASSERT_EQ(file.size(), count * (sizeof(RkFilmPixel) + sizeof(RkGuide) + sizeof(vec4)));
  const std::string_view bytes = file;
  const auto sums = device().upload(bytes.substr(0, count * sizeof(RkFilmPixel)));
  const auto guide_sums = device().upload(bytes.substr(sums->bytes(), count * sizeof(RkGuide)));
  std::vector<vec4> expected(count);
  bytes.copy(reinterpret_cast<char*>(expected.data()), count * sizeof(vec4),
             sums->bytes() + guide_sums->bytes());

  for (const Convolution convolution : {Convolution::fastest, Convolution::portable}) {
    NeuralFilter filter(device(), convolution);
    // A picture of another shape leaves its activations where this one's border must be.
    for (const ivec2 planned : {ivec2(size.y, size.x), size}) {
      WorkList work;
      filter.plan({planned, sums.get(), guide_sums.get(), 32, true, sums.get()}, work);
      work.run();
    }
    const std::vector<vec4> colors = filter.colors().read<vec4>();
    float worst = 0;
    for (size_t i = 0; i < count; ++i)
      for (int c = 0; c < 4; ++c) {
        ASSERT_TRUE(std::isfinite(colors[i][c])) << i;
        worst = std::max(worst, std::abs(colors[i][c] - expected[i][c]) / (expected[i][c] + 0.01f));
      }
    // The kernels round activations to half floats.
    EXPECT_LT(worst, 0.01);
  }
}

RAYKILN_ON_EVERY_DEVICE(ImageDenoising);

}  // namespace
}  // namespace raykiln
