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
    Imf::RgbaOutputFile file((folder / "a.exr").native().c_str(), header, channels);
    file.setFrameBuffer(pixels.data() - 5 - 7 * side, 1, side);
    file.writePixels(side);
    return folder / "a.exr";
  }

  Path write_hdr(int width) const {
    std::vector<vec3> pixels;
    for (int y = 0; y < side; ++y)
      for (int x = 0; x < width; ++x) pixels.push_back(gradient(x, y));
    stbi_write_hdr((folder / "a.hdr").native().c_str(), width, side, 3, &pixels[0].x);
    return folder / "a.hdr";
  }

  std::vector<Path> write_byte_formats() const {
    const ByteImage image({side, side}, {255, 128, 0, 255});
    stbi_write_jpg((folder / "a.jpg").native().c_str(), side, side, 4, image.pixels.data(), 100);
    stbi_write_bmp((folder / "a.bmp").native().c_str(), side, side, 4, image.pixels.data());
    stbi_write_tga_with_rle = 0;
    stbi_write_tga((folder / "a.tga").native().c_str(), side, side, 4, image.pixels.data());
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

TEST_F(ImageReader, PnmAtEveryDepthAsTextOrBinary) {
  using namespace std::string_literals;
  const std::pair<std::string, std::vector<vec3>> cases[] = {
      {"P1 2 1\n10", {vec3(0), vec3(1)}},
      {"P4 2 2\n\x80\x40", {vec3(0), vec3(1), vec3(1), vec3(0)}},
      {"P2\r\n# note\r\n2 1\r\n1000\r\n250 1000\r\n", {vec3(0.25f), vec3(1)}},
      {"P3 1 1 4 1 2 4", {{0.25f, 0.5f, 1}}},
      {"P5 2 1 15\n\x0F\x03", {vec3(1), vec3(0.2f)}},
      {"P5 2 1 65535\n\x40\x00\x00\x01"s, {vec3(16384 / 65535.f), vec3(1 / 65535.f)}},
      {"P6 1 1 255\n\n #", {vec3(10, 32, 35) / 255.f}},
      {"P6 1 1 1023\n\x03\xFF\x01\x00\x00\x00"s, {{1, 256 / 1023.f, 0}}}};
  for (const auto& [bytes, colors] : cases) {
    const FloatImage floats = read_float_image(folder.write("a.pnm", bytes), false);
    const ByteImage texture = decode_image(bytes, "a.pnm");
    ASSERT_EQ(floats.pixels.size(), colors.size()) << bytes;
    for (size_t i = 0; i < colors.size(); ++i) {
      EXPECT_EQ(floats.pixels[i], vec4(colors[i], 1)) << bytes;
      EXPECT_EQ(texture.pixels[i], u8vec4(round(255.f * colors[i]), 255)) << bytes;
    }
  }
  EXPECT_THAT(error_text([] { decode_image("P5 1 1 0\n0", "a"); }), HasSubstr("from 1 to 65535"));
}

TEST_F(ImageReader, EveryCutIsReportedWhereADecoderWouldFillItIn) {
  using namespace std::string_literals;
  const auto psd = [](char compression, const std::string& data) {
    return "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\2\0\x08\0\3"s + std::string(13, '\0') + compression + data;
  };
  const std::vector<uint8_t> red{255, 0, 0, 255, 0, 0};
  stbi_write_tga_with_rle = 1;
  stbi_write_tga((folder / "runs.tga").native().c_str(), 2, 1, 3, red.data());
  stbi_write_bmp((folder / "a.bmp").native().c_str(), 2, 1, 3, red.data());
  std::string bmp_without_size = read_file(folder / "a.bmp").replace(2, 4, 4, '\0');
  bmp_without_size.resize(bmp_without_size.size() - 2);  // The row's padding.
  const std::string files[] = {
      "P6 2 1 255\n\xFF\0\0\xFF\0\0"s,
      "P3 2 1 1\n1 0 0 1 0 0",
      "P6 2 1 256\n\1\0\0\0\0\0\1\0\0\0\0\0"s,
      psd(0, "\xFF\xFF\0\0\0\0"s),
      psd(1, "\0\2\0\2\0\2\xFF\xFF\xFF\0\xFF\0"s),
      "GIF89a\2\0\1\0\x80\0\0\xFF\0\0\0\0\0!\xFE\1;\0,\0\0\0\0\2\0\1\0\0\2\2\x04\x0A\0;"s,
      read_file(folder / "runs.tga"),
      "\0\1\1\0\0\1\0\x18\0\0\0\0\2\0\1\0\x08\0\0\0\xFF\0\0"s,
      bmp_without_size};
  for (const std::string& whole : files) {
    EXPECT_THAT(decode_image(whole, "a").pixels, ElementsAre(u8vec4(255, 0, 0, 255), u8vec4(255, 0, 0, 255)))
        << whole;
    for (size_t size = 6; size < whole.size(); ++size) {
      folder.write("a.mtl", "newmtl m\nmap_Kd cut\n");
      folder.write("cut", whole.substr(0, size));
      EXPECT_THAT(failure("a.obj", "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
                  HasSubstr("cut: the file is cut off"))
          << size << " bytes of " << whole;
    }
  }
}

TEST_F(ImageReader, ADeepPsdKeepsItsBitsOrIsRefused) {
  using namespace std::string_literals;
  const std::string header = "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\1\0\x10\0\3"s + std::string(13, '\0');
  const Picture plain = decode_picture(header + "\0\1\2\3\4\5\6"s, "a", PictureUse::data);
  EXPECT_THAT(std::get<WordImage>(plain.image).pixels,
              ElementsAre(glm::u16vec4(0x102, 0x304, 0x506, 0xFFFF)));
  EXPECT_THAT(error_text([&] { decode_image(header + "\1\0\3\0\3\0\3\1\1\2\1\3\4\1\5\6"s, "a"); }),
              HasSubstr("compressed 16-bit PSD"));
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
