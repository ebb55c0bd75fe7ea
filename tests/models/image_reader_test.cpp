#include "io/image_reader.h"

#include <ImfRgbaFile.h>
#include <stb_image_write.h>

#include <cmath>

#include "models/model_checks.h"

namespace raykiln {
namespace {

class ImageReader : public ModelTest {
 protected:
  static constexpr int side = 16;

  /// Green grows to the right and blue downwards.
  static vec3 gradient(int x, int y) { return {32, 16 + x, 16 + y}; }

  Path write_exr(Imf::Compression compression, Imf::RgbaChannels channels = Imf::WRITE_RGB,
                 float corner = 32) const {
    std::vector<Imf::Rgba> pixels;
    for (int y = 0; y < side; ++y)
      for (int x = 0; x < side; ++x)
        pixels.emplace_back(x + y ? 32 : corner, gradient(x, y).y, gradient(x, y).z);
    const Imath::Box2i window({5, 7}, {5 + side - 1, 7 + side - 1});
    Imf::Header header(window, window);
    header.compression() = compression;
    Imf::RgbaOutputFile file((folder / "a.exr").c_str(), header, channels);
    file.setFrameBuffer(pixels.data() - 5 - 7 * side, 1, side);
    file.writePixels(side);
    return folder / "a.exr";
  }

  Path write_hdr(int width) const {
    std::vector<vec3> pixels;
    for (int y = 0; y < side; ++y)
      for (int x = 0; x < width; ++x) pixels.push_back(gradient(x, y));
    stbi_write_hdr((folder / "a.hdr").c_str(), width, side, 3, &pixels[0].x);
    return folder / "a.hdr";
  }

  std::vector<Path> write_byte_formats() const {
    const ByteImage image({side, side}, {255, 128, 0, 255});
    stbi_write_jpg((folder / "a.jpg").c_str(), side, side, 4, image.pixels.data(), 100);
    stbi_write_bmp((folder / "a.bmp").c_str(), side, side, 4, image.pixels.data());
    stbi_write_tga_with_rle = 0;
    stbi_write_tga((folder / "a.tga").c_str(), side, side, 4, image.pixels.data());
    return {folder.write("a.png", png_bytes(image)), folder / "a.jpg", folder / "a.bmp", folder / "a.tga"};
  }
};

TEST_F(ImageReader, ExrInEveryCommonCompression) {
  for (const auto compression :
       {Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::DWAA_COMPRESSION, Imf::DWAB_COMPRESSION}) {
    const FloatImage image = read_float_image(write_exr(compression));
    ASSERT_EQ(image.size, ivec2(side));
    EXPECT_TRUE(
        is_near(vec3(image.at(3, 9)), gradient(3, 9), compression >= Imf::DWAA_COMPRESSION ? 0.5 : 0));
    EXPECT_EQ(image.at(3, 9).w, 1);
  }
}

TEST_F(ImageReader, GreyExrFillsEveryColourAndInfinityIsCapped) {
  const vec4 grey = read_float_image(write_exr(Imf::ZIP_COMPRESSION, Imf::WRITE_Y)).at(0, 0);
  EXPECT_TRUE(is_near(vec3(grey), dvec3(luminance(gradient(0, 0))), 0.05));
  EXPECT_EQ(read_float_image(write_exr(Imf::ZIP_COMPRESSION, Imf::WRITE_RGB, INFINITY)).at(0, 0).x, 65504);
}

TEST_F(ImageReader, RadianceWithAndWithoutRuns) {
  for (const int width : {4, side})
    EXPECT_EQ(read_float_image(write_hdr(width)).at(3, 9), vec4(gradient(3, 9), 1));
  const std::string upwards = replaced(read_file(write_hdr(side)), "-Y", "+Y");
  EXPECT_EQ(read_float_image(folder.write("up.hdr", upwards)).at(3, side - 1), vec4(gradient(3, 0), 1));
}

TEST_F(ImageReader, BytesAreSrgbUnlessAskedOtherwise) {
  for (const Path& path : write_byte_formats()) {
    EXPECT_TRUE(is_near(vec3(read_float_image(path).at(1, 1)), {1, 0.21586, 0}, 0.012)) << path;
    EXPECT_TRUE(is_near(vec3(read_float_image(path, false).at(1, 1)), {1, 128 / 255.0, 0}, 0.012)) << path;
  }
}

TEST_F(ImageReader, CutsAreReportedInEveryFormat) {
  std::vector<Path> paths = write_byte_formats();
  paths.push_back(write_hdr(side));
  paths.push_back(write_exr(Imf::ZIP_COMPRESSION));
  for (const Path& path : paths) {
    const std::string whole = read_file(path);
    for (const size_t size : {whole.size() / 2, whole.size() - 9})
      EXPECT_THAT(error_text([&] { read_float_image(folder.write("cut", whole.substr(0, size))); }),
                  HasSubstr("cut: the file is cut off"))
          << path;
  }
}

TEST_F(ImageReader, AbsurdSizesAndStrangeFilesAreRefused) {
  const auto refusal = [&](const std::string& bytes) {
    return error_text([&] { read_float_image(folder.write("a.hdr", bytes)); });
  };
  EXPECT_THAT(refusal("#?RADIANCE\n\n-Y 90000 +X 90000\n"), HasSubstr("90000x90000 is too large"));
  EXPECT_THAT(refusal("Some notes."), HasSubstr("a.hdr: not a readable"));
}

}  // namespace
}  // namespace raykiln
