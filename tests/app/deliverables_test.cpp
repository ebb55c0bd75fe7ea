#include <bit>
#include <nlohmann/json.hpp>

#include "io/image_reader.h"
#include "long_render_fixture.h"
#include "platform/child_process.h"
#include "session/film/cryptomatte.h"

namespace raykiln {
namespace {

using testing::Each, testing::FloatNear, testing::Pointwise;

/// A matte box and a metal ball on a floor, under two lamps and a sky, before white.
class Deliverables : public LongRender {
 protected:
  void SetUp() override {
    folder.write("shot.toml", R"(
render = { size = [24, 16], spp = 8 }
camera = { position = [0, 1.5, 5], target = [0, 0.5, 0] }
environment = { color = [0, 0, 0.3], background = 1 }
material = { paint = { base_color = 0.5, specular = 0 }, bunny = { preset = "chrome" } }
model = [{ shape = "box", material = "paint", position = [-0.8, 0, 0] },
         { shape = "sphere", material = "bunny", position = [0.8, 0, 0] }]
light = [{ type = "point", position = [-2, 3, 3], color = [1, 0, 0], intensity = 30, group = "key" },
         { type = "point", position = [2, 3, 3], color = [0, 1, 0], intensity = 30 }]
)");
  }

  std::string render(Words words) const {
    words.insert(words.begin(), {"render", "shot.toml"});
    return succeed(words);
  }

  void expect_layers_sum_to_the_picture(const Path& file) const {
    for (const Words& layers : {Words{"diffuse", "glossy", "transmission", "emission"},
                                Words{"light_key", "light_other", "light_environment", "light_background"}})
      for (const std::string color : {"R", "G", "B"}) {
        std::vector<float> sum(pixels);
        for (const std::string& layer : layers)
          std::ranges::transform(sum, plane(file, fmt::format("{}.{}", layer, color)), sum.begin(),
                                 std::plus());
        EXPECT_THAT(sum, Pointwise(FloatNear(1e-4f), plane(file, color))) << file << layers[0] << color;
      }
  }

  /// The frames of a video, as ffmpeg reads them.
  std::vector<ByteImage> frames_of(const std::string& video) const {
    std::error_code failure;
    const std::string name = folder / video;
    EXPECT_TRUE(platform::start_process(
                    {"ffmpeg", "-v", "error", "-i", name, "-pix_fmt", "rgba", name + "-%d.png"}, failure)
                    ->finish());
    std::vector<ByteImage> frames;
    for (Path file; exists(file = folder / fmt::format("{}-{}.png", video, frames.size() + 1));)
      frames.push_back(picture(file));
    return frames;
  }
  ByteImage picture(const Path& file) const { return decode_image(read_file(folder / file), "PNG"); }

  static constexpr size_t pixels = size_t(24) * 16, on_box = 8 * 24 + 8, on_ball = 8 * 24 + 15;
};

TEST_F(Deliverables, LayersHoldTheirOwnLightAndSumToThePicture) {
  render({"--aov", "components,lights", "-o", "a.exr", "-o", "a.png"});
  expect_layers_sum_to_the_picture("a.exr");
  EXPECT_EQ(picture("a.png").pixels[0], glm::u8vec4(255));
  EXPECT_GT(plane("a.exr", "light_key.R")[on_box], 0.05);
  EXPECT_GT(plane("a.exr", "light_other.G")[on_box], 0.05);
  EXPECT_GT(plane("a.exr", "light_environment.B")[on_box], 0.05);
  for (const char* channel :
       {"light_key.G", "light_key.B", "light_other.R", "light_environment.R", "transmission.B"})
    EXPECT_THAT(plane("a.exr", channel), Each(0)) << channel;
  EXPECT_EQ(plane("a.exr", "glossy.B")[on_box], 0);
  EXPECT_EQ(plane("a.exr", "diffuse.B")[on_ball], 0);
  EXPECT_GT(plane("a.exr", "glossy.B")[on_ball], 0.05);

  render({"--aov", "components,lights", "--denoiser", "builtin", "-o", "smooth.exr"});
  expect_layers_sum_to_the_picture("smooth.exr");
}

TEST_F(Deliverables, LayersAndTheBackdropComeThroughTilesPartsAndCheckpoints) {
  const auto layered = [&](Words words) {
    words.insert(words.end(), {"--aov", "components,lights,cryptomatte"});
    render(words);
  };
  layered({"-o", "one.exr", "-o", "one.png"});
  layered({"--tile", "7", "-o", "tiled.exr"});
  layered({"--spp", "3", "--checkpoint", "c", "-o", "resumed.exr"});
  layered({"--checkpoint", "c", "-o", "resumed.exr"});
  for (const std::string index : {"1", "2"}) layered({"--part", index + "/2", "-o", index + ".exr"});
  succeed({"merge", "1.exr", "2.exr", "-o", "merged.exr", "-o", "merged.png"});
  for (const char* file : {"tiled.exr", "resumed.exr", "merged.exr"})
    expect_same(file, "one.exr",
                {"R", "A", "diffuse.G", "glossy.B", "emission.R", "light_key.R", "light_background.G",
                 "CryptoObject00.G"});
  EXPECT_EQ(picture("merged.png").pixels[0], glm::u8vec4(255));
}

TEST_F(Deliverables, OpensTheStoredCheckpointOfVersion3) {
  const auto wall = [&](Words words) {
    words.insert(words.begin(), {"render", stored / "scene.toml", "--aov", "components,lights"});
    return succeed(words);
  };
  copy_file(stored / "version-3.ckpt", folder / "c");
  EXPECT_THAT(wall({"--checkpoint", "c", "-o", "resumed.exr"}), HasSubstr("at 2 spp"));
  wall({"-o", "whole.exr"});
  expect_same("resumed.exr", "whole.exr", {"R", "diffuse.G", "emission.B", "light_environment.R"});
}

TEST_F(Deliverables, CryptomatteNamesEachPixelAsItsSpecificationSays) {
  // The examples in the specification.
  EXPECT_EQ(cryptomatte_id("bunny"), 0x13851a76);
  EXPECT_EQ(cryptomatte_id("default"), 0x42c9679f);

  render({"--aov", "cryptomatte", "--set", "film.transparent=true", "-o", "a.exr"});
  ImageMetadata found = metadata("a.exr");
  EXPECT_EQ(found["cryptomatte/3ae39a5/name"], "CryptoObject");
  EXPECT_EQ(nlohmann::json::parse(found["cryptomatte/be359d6/manifest"])["bunny"], "13851a76");
  EXPECT_EQ(std::bit_cast<uint32_t>(plane("a.exr", "CryptoMaterial00.R")[on_ball]), 0x13851a76);
  EXPECT_EQ(std::bit_cast<uint32_t>(plane("a.exr", "CryptoObject00.R")[on_box]), cryptomatte_id("box"));
  std::vector<float> covered = plane("a.exr", "CryptoObject00.G");
  std::ranges::transform(covered, plane("a.exr", "CryptoObject00.A"), covered.begin(), std::plus());
  EXPECT_THAT(covered, Pointwise(FloatNear(1e-5f), plane("a.exr", "A")));
}

TEST_F(Deliverables, ASpinTurnsTheModelsUnderAFixedCameraAndLight) {
  render({"--spin", "--frames", "1-2", "--aov", "object,lights", "-o", "#.exr"});
  EXPECT_EQ(metadata("1.exr")["worldToCamera"], metadata("2.exr")["worldToCamera"]);
  EXPECT_NE(plane("1.exr", "object.id")[on_box], plane("1.exr", "object.id")[on_ball]);
  EXPECT_EQ(plane("1.exr", "object.id")[on_box], plane("2.exr", "object.id")[on_ball]);
  EXPECT_EQ(plane("1.exr", "object.id")[on_ball], plane("2.exr", "object.id")[on_box]);
  EXPECT_GT(plane("2.exr", "light_key.R")[on_ball], 0.05);
}

TEST_F(Deliverables, AVideoHoldsTheFramesInOrderWithWhiteKeptWhite) {
  if (is_under_wine()) GTEST_SKIP() << "there is no ffmpeg for Windows here";
  render({"--spin", "--frames", "1-3", "--size", "97x64", "--spp", "2", "--set", "light.0.color=1", "--set",
          "light.1.color=1", "-o", "#.png", "-o", "a.mp4", "-o", "a.webm", "-o", "a.gif"});
  const auto difference = [](const ByteImage& frame, const ByteImage& original) {
    double sum = 0;
    for (int y = 0; y < 64; ++y)
      for (int x = 0; x < 97; ++x)
        sum += std::abs(frame.pixels[y * frame.size.x + x].y - original.pixels[y * 97 + x].y);
    return sum / (97 * 64);
  };
  for (const char* video : {"a.mp4", "a.webm", "a.gif"}) {
    const std::vector<ByteImage> frames = frames_of(video);
    ASSERT_EQ(frames.size(), 3) << video;
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(frames[i].pixels[0], glm::u8vec4(255)) << video;
      EXPECT_LT(difference(frames[i], picture(fmt::format("{}.png", i + 1))), 2) << video;
      EXPECT_GT(difference(frames[i], picture(fmt::format("{}.png", (i + 1) % 3 + 1))), 4) << video;
    }
  }
}

TEST_F(Deliverables, AVideoThatCannotBeMadeIsRefusedBeforeAnyWork) {
  folder.write("a.mp4", "mine");
  const Words words{"render", "shot.toml", "--spin", "-o", "a.mp4"};
  const Finished missing = run(words, {"PATH=" + folder.path().string()});
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, HasSubstr("needs the program ffmpeg, which is not on the PATH"));

  const Finished failed = run(words, {with_stand_in_ffmpeg(folder.path()), "RAYKILN_TEST_FAULT=encoder"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("ffmpeg failed: no encoder"));
  EXPECT_EQ(read_file(folder / "a.mp4"), "mine");

  expect_refusal({"render", "shot.toml", "-o", "a.mp4"}, "--frames", 2);
}

TEST_F(Deliverables, TheEncoderGetsEveryByteAndWritesTheVideo) {
  const Finished finished = run({"render", "shot.toml", "--spin", "--frames", "1-2", "--size", "24x16",
                                 "--spp", "1", "-o", "#.png", "-o", "a b.mp4"},
                                {with_stand_in_ffmpeg(folder.path())});
  ASSERT_EQ(finished.status, 0) << finished.err;
  std::string frames;
  for (const ByteImage& frame : {picture("1.png"), picture("2.png")})
    frames.append(reinterpret_cast<const char*>(frame.pixels.data()), 4 * frame.pixels.size());
  EXPECT_TRUE(read_file(folder / "a b.mp4") == frames);
}

}  // namespace
}  // namespace raykiln
