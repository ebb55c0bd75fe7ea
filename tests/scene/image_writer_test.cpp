#include "io/image_writer.h"

#include <random>

#include "io/display_encoding.h"
#include "io/image_reader.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

ivec4 developed(vec4 pixel, const FilmSettings& film) {
  return encode_for_display(FloatImage({1, 1}, pixel), film).pixels[0];
}

ivec4 saved_pixel(const Path& file, int x, int y) { return decode_image(read_file(file), "test").at(x, y); }

TEST(Develop, ExposesAndEncodes) {
  EXPECT_EQ(developed({0.5f, 0.001f, 7, 0}, {0, ToneMap::none}), ivec4(188, 3, 255, 255));
  EXPECT_EQ(developed({0.125f, -1, 0, 1}, {2, ToneMap::none}), ivec4(188, 0, 0, 255));
}

TEST(Develop, ShowsNanAndInfinityInLoudColours) {
  EXPECT_EQ(developed({0.125f, 0, NAN, 1}, {}), ivec4(255, 0, 255, 255));
  EXPECT_EQ(developed({0, -INFINITY, 0, 0}, {.transparent = true}), ivec4(0, 255, 255, 255));
}

TEST(Develop, NeutralKeepsBaseColours) {
  // A base colour under white light, with its 4% of gloss, comes out as itself.
  EXPECT_EQ(developed({0.54f, 0.24f, 0.14f, 1}, {0, ToneMap::neutral}),
            developed({0.5f, 0.2f, 0.1f, 1}, {0, ToneMap::none}));
  EXPECT_EQ(developed(vec4(1), {0, ToneMap::neutral}), ivec4(240, 240, 240, 255));
}

TEST(Develop, TheDefaultLeavesDarkColoursAsTheyAre) {
  EXPECT_EQ(developed({0.0203f, 0.0176f, 0.0168f, 1}, {}), ivec4(39, 36, 35, 255));
}

TEST(Develop, EveryCurveRisesFromBlackToWhiteAndKeepsGrey) {
  for (const ToneMap curve :
       {ToneMap::natural, ToneMap::neutral, ToneMap::agx, ToneMap::aces, ToneMap::none}) {
    EXPECT_EQ(developed(vec4(0), {0, curve}).x, 0);
    EXPECT_NEAR(developed(vec4(0.18f), {0, curve}).x, 118, 14);
    EXPECT_GE(developed(vec4(3e38f), {8, curve}).x, 254);
    int last = 0;
    for (int stop = -12; stop < 12; ++stop) {
      const ivec4 grey = developed(vec4(1), {float(stop), curve});
      EXPECT_GE(grey.y, last);
      EXPECT_NEAR(grey.x, grey.z, 1);
      last = grey.y;
    }
  }
}

TEST(ImageWriter, KeepsValuesAndRowOrderInEveryFormat) {
  const ScratchFolder folder;
  FloatImage image({16, 32}, vec4(0.25f, 0.125f, 0, 1));
  std::fill_n(image.pixels.begin(), 16 * 16, vec4(0, 0.25f, 3, 1));
  const FilmSettings film{1, ToneMap::none};
  for (const char* name : {"a.png", "a.ppm", "a.JPG"}) {
    write_image(folder / name, image, film);
    const double tolerance = Path(name).extension() == ".JPG" ? 3 : 0;
    EXPECT_TRUE(is_near(ivec3(saved_pixel(folder / name, 3, 0)), {0, 188, 255}, tolerance)) << name;
    EXPECT_TRUE(is_near(ivec3(saved_pixel(folder / name, 3, 31)), {188, 137, 0}, tolerance)) << name;
  }
  write_image(folder / "a.hdr", image, film);
  EXPECT_EQ(read_float_image(folder / "a.hdr").pixels, image.pixels);
  image.at(1, 2) = {1.0000001f, -1e20f, 1e-20f, 0.3f};
  write_image(folder / "a.exr", image, film);
  EXPECT_EQ(read_float_image(folder / "a.exr").pixels, image.pixels);
}

TEST(ImageWriter, WritesStraightAlphaOrComposesOverBlack) {
  const ScratchFolder folder;
  for (const char* name : {"a.png", "a.ppm"})
    write_image(folder / name, FloatImage({1, 1}, vec4(0.25f, 0, 0, 0.5f)), {0, ToneMap::none, true});
  EXPECT_EQ(saved_pixel(folder / "a.png", 0, 0), ivec4(188, 0, 0, 128));
  EXPECT_EQ(saved_pixel(folder / "a.ppm", 0, 0), ivec4(137, 0, 0, 255));
}

TEST(ImageWriter, KeepsMetadataBesideThePixels) {
  const ScratchFolder folder;
  const FloatImage image({9, 9}, vec4(0.5f));
  for (const char* name : {"a.png", "a.jpg", "a.exr", "a.hdr", "a.ppm"}) {
    write_image(folder / name, image);
    const FloatImage plain = read_float_image(folder / name);
    EXPECT_FALSE(image_has_metadata(folder / name, "raykiln.note")) << name;
    write_image(folder / name, image, {}, {{"raykiln.note", "yes"}});
    EXPECT_TRUE(image_has_metadata(folder / name, "raykiln.note")) << name;
    EXPECT_EQ(read_float_image(folder / name).pixels, plain.pixels) << name;
  }
}

TEST(ImageWriter, KeepsEachPixelsColorInALargeJpeg) {
  const ScratchFolder folder;
  FloatImage image({301, 203});
  std::mt19937 random(2);
  const auto channel = [&] { return random() % 2 ? 0.1f : 0.6f; };
  for (vec4& pixel : image.pixels) pixel = {channel(), channel(), channel(), 1};
  write_image(folder / "a.jpg", image, {0, ToneMap::none});
  EXPECT_GT(file_size(folder / "a.jpg"), 1u << 16);
  const FloatImage read = read_float_image(folder / "a.jpg");
  ASSERT_EQ(read.size, image.size);
  for (size_t i = 0; i < read.pixels.size(); ++i)
    ASSERT_LT(distance(read.pixels[i], image.pixels[i]), 0.2) << i;
}

TEST(ImageWriter, RefusesBeforehandWhatItCannotWrite) {
  const ScratchFolder folder;
  EXPECT_THAT(error_text([&] {
                check_image_writable(folder / "a.gif", {1, 1});
              }),
              HasSubstr("must end in .png"));
  EXPECT_THAT(error_text([&] {
                check_image_writable(folder / "no/a.png", {1, 1});
              }),
              HasSubstr("No such file"));
  EXPECT_THAT(error_text([&] {
                check_image_writable(folder / "a.jpg", {32768, 32768});
              }),
              HasSubstr("use .exr"));
  EXPECT_TRUE(is_empty(folder.path()));
}

}  // namespace
}  // namespace raykiln
