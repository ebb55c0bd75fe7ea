// TIFF and AVIF, EXR's windows and chromaticities, and the tags of other formats.
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <tiffio.h>

#include "core/resources.h"
#include "io/image_reader.h"
#include "models/model_checks.h"

namespace raykiln {
namespace {

class PictureFormats : public ModelTest {
 protected:
  using TiffFields = std::vector<std::pair<uint32_t, int>>;

  static Picture decode(const std::string& file) { return decode_picture(file, "a", PictureUse::color); }

  /// Each of `chunks` is a strip or, if the fields say so, a tile.
  template <class Sample>
  std::string tiff_file(ivec2 size, int samples, const TiffFields& fields,
                        std::vector<std::vector<Sample>> chunks) const {
    TIFF* tiff = TIFFOpen((folder / "a.tif").native().c_str(), "wb");
    for (const TiffFields& list :
         {TiffFields{{TIFFTAG_IMAGEWIDTH, size.x},
                     {TIFFTAG_IMAGELENGTH, size.y},
                     {TIFFTAG_SAMPLESPERPIXEL, samples},
                     {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Sample)},
                     {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                     {TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB}},
          fields})
      for (const auto& [tag, value] : list) TIFFSetField(tiff, tag, value);
    for (uint32_t i = 0; i < chunks.size(); ++i)
      (TIFFIsTiled(tiff) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
          tiff, i, chunks[i].data(), tmsize_t(chunks[i].size() * sizeof(Sample)));
    TIFFClose(tiff);
    return read_file(folder / "a.tif");
  }

  /// By libavif: lossless, and 2 x 1 pixels, of which the second is white.
  static std::string avif_file(const char* name) {
    return read_file(data_folder() / "tests/models/stored" / name);
  }

  Path write_plain_exr(const Imf::Header& header, vec3 color) const {
    Imf::Rgba pixel(color.x, color.y, color.z);
    std::vector<Imf::Rgba> row(16, pixel);
    Imf::RgbaOutputFile file((folder / "a.exr").native().c_str(), header, Imf::WRITE_RGB);
    file.setFrameBuffer(row.data() + 4, 1, 0);
    file.writePixels(header.dataWindow().size().y + 1);
    return folder / "a.exr";
  }
};

TEST_F(PictureFormats, TiffKeepsItsDepthInStripsTilesAndPlanes) {
  using Words = glm::vec<4, uint16_t>;
  const std::string strips = tiff_file<uint16_t>(
      {1, 3}, 1, {{TIFFTAG_ROWSPERSTRIP, 2}, {TIFFTAG_COMPRESSION, COMPRESSION_LZW}}, {{1, 2}, {3}});
  EXPECT_THAT(std::get<WordImage>(decode(strips).image).pixels,
              ElementsAre(Words(1, 1, 1, 65535), Words(2, 2, 2, 65535), Words(3, 3, 3, 65535)));
  const std::string planes = tiff_file<float>(
      {2, 1}, 3, {{TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}},
      {{1, 2}, {3, 4}, {5, 6}});
  EXPECT_THAT(std::get<FloatImage>(decode(planes).image).pixels,
              ElementsAre(vec4(1, 3, 5, 1), vec4(2, 4, 6, 1)));
  const std::string tiles =
      tiff_file<uint8_t>({17, 2}, 1, {{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}},
                         {std::vector<uint8_t>(256, 7), std::vector<uint8_t>(256, 9)});
  EXPECT_EQ(decode_image(tiles, "a").at(15, 1), u8vec4(7, 7, 7, 255));
  EXPECT_EQ(decode_image(tiles, "a").at(16, 1), u8vec4(9, 9, 9, 255));
}

TEST_F(PictureFormats, TiffInInksIsConvertedAndStandsUpright) {
  const ByteImage image = decode_image(tiff_file<uint8_t>({2, 1}, 4,
                                                          {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED},
                                                           {TIFFTAG_ORIENTATION, ORIENTATION_LEFTBOT}},
                                                          {{255, 0, 0, 0, 0, 0, 0, 255}}),
                                       "a");
  EXPECT_EQ(image.size, ivec2(1, 2));
  EXPECT_THAT(image.pixels, ElementsAre(u8vec4(0, 0, 0, 255), u8vec4(0, 255, 255, 255)));
}

TEST_F(PictureFormats, AvifKeepsItsDepthAlphaAndRotation) {
  EXPECT_THAT(std::get<ByteImage>(decode(avif_file("turned.avif")).image).pixels,
              ElementsAre(u8vec4(255), u8vec4(0x33, 0x80, 0, 0x66)));
  const vec4 deep = normalized(std::get<WordImage>(decode(avif_file("12-bits.avif")).image).at(0, 0));
  EXPECT_TRUE(is_near(deep, {0.5, 0.50098, 0}, 2.5e-4));
}

TEST_F(PictureFormats, EveryCutOfTiffAndAvifIsReported) {
  for (const std::string& whole :
       {tiff_file<uint8_t>({2, 1}, 3, {}, {{1, 2, 3, 4, 5, 6}}), avif_file("turned.avif")})
    for (size_t size = 8; size < whole.size(); ++size)
      EXPECT_EQ(error_text([&] { decode(whole.substr(0, size)); }), "a: the file is cut off") << size;
}

TEST_F(PictureFormats, AnExrIsItsDisplayWindow) {
  const FloatImage image = read_float_image(
      write_plain_exr({Imath::Box2i({1, 1}, {3, 2}), Imath::Box2i({-2, 0}, {2, 1})}, vec3(5)));
  const vec4 data(5, 5, 5, 1), none(0, 0, 0, 1);
  EXPECT_EQ(image.size, ivec2(3, 2));
  EXPECT_THAT(image.pixels, ElementsAre(data, data, none, none, none, none));
}

TEST_F(PictureFormats, AnExrsChromaticitiesApplyToColoursAlone) {
  Imf::Header header(1, 1);
  Imf::addChromaticities(header, {{0.713f, 0.293f}, {0.165f, 0.83f}, {0.128f, 0.044f}, {0.32168f, 0.33767f}});
  const Path file = write_plain_exr(header, {0.5f, 0.25f, 0.125f});
  // By the usual matrix from ACEScg, whose first row is 1.70505, -0.62179, -0.08326.
  EXPECT_TRUE(is_near(read_float_image(file).at(0, 0), {0.68667, 0.21875, 0.09988}, 2e-4));
  EXPECT_EQ(read_float_image(file, false).at(0, 0), vec4(0.5f, 0.25f, 0.125f, 1));
}

TEST_F(PictureFormats, TagsThatAreNotAppliedGiveOneWarningForAllPictures) {
  std::string materials, faces = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (const std::string extension : {"jpg", "png", "webp"}) {
    const std::string file = read_file(Path(FUZZ_SEEDS) / "tags" / ("profile-and-exif." + extension));
    EXPECT_THAT(decode_picture(file, "a", PictureUse::data).warnings, ElementsAre(HasSubstr("orientation")));
    folder.write("a." + extension, file);
    materials += fmt::format("newmtl {0}\nmap_Kd a.{0}\n", extension);
    faces += fmt::format("usemtl {}\nf 1 2 3\n", extension);
  }
  folder.write("a.mtl", materials);
  EXPECT_THAT(load("a.obj", faces).warnings,
              ElementsAre(HasSubstr("a.jpg (and 2 more): its EXIF orientation is not applied"),
                          HasSubstr("a.jpg (and 2 more): its colour space is not applied")));
}

}  // namespace
}  // namespace raykiln
