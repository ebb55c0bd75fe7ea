// DDS and KTX2. The checksums are of what other decoders give: Basis Universal for ETC1S and UASTC, and bcdec
// for BC6H and BC7.
#include <zlib.h>
#include <zstd.h>

#include <random>

#include "io/image/decoders.h"
#include "io/image_reader.h"
#include "models/gltf_builder.h"
#include "models/model_checks.h"

namespace raykiln {
namespace {

using namespace std::string_literals;

std::string words(const std::vector<uint32_t>& values) { return raw_bytes(values); }

/// `format` is the pixel format's flags, code, bits and masks.
std::string dds_file(ivec2 size, const std::string& format, const std::string& data, uint32_t levels = 1) {
  return "DDS " + words({124, 0x21007, uint32_t(size.y), uint32_t(size.x), 0, 0, levels}) +
         std::string(44, '\0') + words({32}) + format + std::string(48 - format.size(), '\0') + data;
}

std::string coded_dds_file(ivec2 size, const std::string& code, const std::string& data,
                           uint32_t levels = 1) {
  return dds_file(size, words({4}) + code, data, levels);
}

std::string dxgi_file(ivec2 size, uint32_t format, const std::string& data, uint32_t layers = 1) {
  return coded_dds_file(size, "DX10", words({format, 3, 0, layers, 0}) + data);
}

struct Ktx2Contents {
  uint32_t format = 0;
  ivec2 size{1};
  std::string data, pair;
  uint32_t scheme = 0;
  uint8_t model = 1, transfer = 2, channel = 0;

  std::string file() const {
    const std::string descriptor = words(
        {44, 0, 2 | 40 << 16, model | 1u << 8 | transfer << 16, 0, 0, 0, uint32_t(channel) << 24, 0, 0, 0});
    const std::string pairs = words({uint32_t(pair.size())}) + pair + std::string(-pair.size() % 4, '\0');
    return "\xABKTX 20\xBB\r\n\x1A\n" +
           words({format, 1, uint32_t(size.x), uint32_t(size.y), 0, 0, 1, 1, scheme, 104, 44, 148,
                  uint32_t(pairs.size())}) +
           raw_bytes<uint64_t>({0, 0, 148 + pairs.size(), data.size(), 0}) + descriptor + pairs + data;
  }
};

/// Enough for 256 x 256 texels, and so for every mode and nearly every partition.
std::string random_blocks() {
  std::vector<uint32_t> values(4 * 4096);
  std::ranges::generate(values, std::mt19937());
  return words(values);
}

Picture decoded(const std::string& file) { return decode_picture(file, "a", PictureUse::color); }

uint32_t checksum_of(const Picture& picture) {
  return std::visit(
      [](const auto& image) {
        return crc32_z(0, reinterpret_cast<const Bytef*>(image.pixels.data()), bytes_in(image));
      },
      picture.image);
}
uint32_t checksum_of(const std::string& file) { return checksum_of(decoded(file)); }

vec4 texel_of(const std::string& file, int x = 0, int y = 0) {
  return std::visit([&](const auto& image) { return normalized(image.at(x, y)); }, decoded(file).image);
}

std::string seed_file(const std::string& name) { return read_file(Path(FUZZ_SEEDS) / "ktx2" / name); }

using GpuTextures = GltfTest;

TEST_F(GpuTextures, EveryModeOfTheBlockFormatsMatchesOtherDecoders) {
  EXPECT_EQ(checksum_of(dxgi_file({256, 256}, 98, random_blocks())), 0x5b72409b);
  EXPECT_EQ(checksum_of(dxgi_file({256, 256}, 95, random_blocks())), 0x17c90bb2);
  // Signed blocks can hold infinity, which decode_picture would replace.
  EXPECT_EQ(checksum_of(decode_dds(dxgi_file({256, 256}, 96, random_blocks()), "a")), 0xbc93a8d9);
  EXPECT_EQ(checksum_of(Ktx2Contents{.size = {256, 256}, .data = random_blocks(), .model = 166}.file()),
            0x51ee4344);
}

TEST_F(GpuTextures, FilesFromBasisUniversalMatchItsDecoder) {
  EXPECT_EQ(checksum_of(seed_file("etc1s-alpha-levels.ktx2")), 0x2dfcaff8);
  EXPECT_EQ(checksum_of(seed_file("etc1s-runs.ktx2")), 0x7d1739bd);
  EXPECT_EQ(checksum_of(seed_file("etc1s-grey.ktx2")), 0xf3e30ed);
  EXPECT_EQ(checksum_of(seed_file("uastc-zstd.ktx2")), 0xe175c8ae);
}

TEST_F(GpuTextures, EachKindOfTexelHasItsValue) {
  const std::string red_block = words({0xF800, 0});
  const std::pair<std::string, vec4> cases[] = {
      {coded_dds_file({3, 2}, "DXT1", red_block), {1, 0, 0, 1}},
      {coded_dds_file({1, 1}, "DXT1", words({0, 3})), {0, 0, 0, 0}},
      {Ktx2Contents{131, {1, 1}, words({0, 3})}.file(), {0, 0, 0, 1}},
      {coded_dds_file({1, 1}, "DXT3", words({3, 0}) + red_block), {1, 0, 0, 0.2f}},
      {coded_dds_file({1, 1}, "DXT5", words({51, 0}) + red_block), {1, 0, 0, 0.2f}},
      {coded_dds_file({1, 1}, "ATI1", words({255 << 8 | 2 << 16, 0})), {0.2f, 0.2f, 0.2f, 1}},
      {coded_dds_file({1, 1}, "BC5S", words({0, 0, 127, 0})), {0.5f, 1, 0, 1}},
      {dds_file({1, 1}, words({0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF}), "\x33\0\xFF"s), {1, 0, 0.2f, 1}},
      {dds_file({1, 1}, words({0x20000, 0, 16, 0xFFFF}), "\x01\x80"), {vec3(32769 / 65535.0f), 1}},
      {dxgi_file({1, 1}, 24, words({1023 | 341 << 10 | 3u << 30})), {1, 1 / 3.0f, 0, 1}},
      {dxgi_file({1, 1}, 10, words({0x38005240, 0x3C000000})), {50, 0.5f, 0, 1}},
      {dxgi_file({1, 1}, 26, words({16 << 6 | 15 << 17 | 14u << 27})), {2, 1, 0.5f, 1}},
      {dxgi_file({1, 1}, 67, words({256 | 128 << 9 | 18u << 27})), {4, 2, 0, 1}},
      {Ktx2Contents{109, {1, 1}, raw_bytes<float>({7, 8, 9, 1})}.file(), {7, 8, 9, 1}},
      {Ktx2Contents{22, {1, 1}, "\x33\xFF", "KTXswizzle\0rrrg\0"s}.file(), {0.2f, 0.2f, 0.2f, 1}},
      {Ktx2Contents{15, {1, 2}, "\0\xFF"s, "KTXorientation\0ru\0"s}.file(), {1, 1, 1, 1}}};
  for (const auto& [file, expected] : cases)
    EXPECT_LT(distance(texel_of(file), expected), 2e-5) << testing::PrintToString(file);
}

TEST_F(GpuTextures, SupercompressedLevelsAreUnpacked) {
  const std::string texels = words({0xFF0000FF, 0xFF00FF00});
  std::string zstd(100, '\0'), zlib(100, '\0');
  zstd.resize(ZSTD_compress(zstd.data(), zstd.size(), texels.data(), texels.size(), 1));
  uLongf length = zlib.size();
  compress(reinterpret_cast<Bytef*>(zlib.data()), &length, reinterpret_cast<const Bytef*>(texels.data()),
           texels.size());
  EXPECT_EQ(texel_of(Ktx2Contents{43, {2, 1}, zstd, "", 2}.file(), 1), vec4(0, 1, 0, 1));
  EXPECT_EQ(texel_of(Ktx2Contents{43, {2, 1}, zlib.substr(0, length), "", 3}.file(), 1), vec4(0, 1, 0, 1));
  EXPECT_THAT(error_text([&] {
                decoded(Ktx2Contents{43, {3, 1}, zstd, "", 2}.file());
              }),
              HasSubstr("damaged"));
}

TEST_F(GpuTextures, NormalMapsOfTwoChannelsGetTheirZ) {
  // X is 0.6 and Y is 0. UASTC's mode 8 is one colour.
  const auto solid_uastc = [](uint64_t rgba) { return raw_bytes<uint64_t>({0x17 | rgba << 5, 0}); };
  for (const std::string& file :
       {coded_dds_file({1, 1}, "ATI2", words({204, 0, 128, 0})),
        coded_dds_file({1, 1}, "DXT5", words({204, 0, 0xFC00, 0})),
        dxgi_file({1, 1}, 35, words({0x8000CCCC})),
        Ktx2Contents{.data = solid_uastc(0x80CCCCCC), .model = 166, .channel = 5}.file(),
        Ktx2Contents{.data = solid_uastc(0x80CCCCCC), .model = 166, .channel = 3}.file(),
        Ktx2Contents{.data = solid_uastc(0xFFE680CC), .model = 166}.file()})
    for (const char* statement : {"norm", "bump"}) {
      folder.write("map", file);
      folder.write("a.mtl", fmt::format("newmtl m\n{} map", statement));
      const Model model = load("a.obj", "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
      const vec3 texel =
          std::visit([](const auto& image) { return normalized(image.at(0, 0)); },
                     model.materials[0].map(MapSlot::normal).image->tile(TextureImage::untiled));
      EXPECT_TRUE(is_near(2.0f * texel - 1.0f, {0.6, 0, 0.8}, 0.025)) << testing::PrintToString(file);
    }
}

TEST_F(GpuTextures, EveryCutIsReportedAlsoInTheSmallerLevels) {
  for (const std::string& whole : {coded_dds_file({8, 4}, "DXT1", std::string(40, 'a'), 4),
                                   seed_file("etc1s-alpha-levels.ktx2"), seed_file("uastc-zstd.ktx2")}) {
    EXPECT_THAT(decoded(whole).warnings, IsEmpty());
    for (size_t size = 6; size < whole.size(); ++size)
      ASSERT_EQ(error_text([&] { decoded(whole.substr(0, size)); }), "a: the file is cut off") << size;
  }
}

TEST_F(GpuTextures, WhatIsNotReadIsNamed) {
  EXPECT_THAT(decoded(dxgi_file({1, 1}, 28, words({1, 2}), 2)).warnings,
              ElementsAre(HasSubstr("only the first")));
  const std::string linear = Ktx2Contents{.format = 37, .data = words({1}), .transfer = 1}.file();
  EXPECT_THAT(decoded(linear).warnings, ElementsAre(HasSubstr("read as sRGB")));
  EXPECT_THAT(decode_picture(linear, "a", PictureUse::data).warnings, IsEmpty());
  EXPECT_THAT(error_text([] { decoded(Ktx2Contents{157}.file()); }),
              HasSubstr("Vulkan's 157, is not supported"));
  EXPECT_THAT(error_text([] {
                decoded(coded_dds_file({1, 1}, "YUY2", ""));
              }),
              HasSubstr("YUY2, is not supported"));
  EXPECT_THAT(error_text([] { decoded(dxgi_file({90000, 1}, 28, "")); }), HasSubstr("90000x1 is too large"));
}

TEST_F(GpuTextures, GltfNamesThemThroughItsExtensions) {
  add_texture(Ktx2Contents{43, {1, 1}, words({0xFF030201})}.file());
  set_material(R"({"emissiveTexture": {"index": 0}})");
  for (const char* extension : {"KHR_texture_basisu", "EXT_texture_avif"}) {
    set("/extensionsRequired", fmt::format(R"(["{}"])", extension));
    set("/textures/0", fmt::format(R"({{"extensions": {{"{}": {{"source": 0}}}}}})", extension));
    EXPECT_EQ(read().materials[0].map(MapSlot::emission).image->bytes().at(0, 0), u8vec4(1, 2, 3, 255));
  }
}

}  // namespace
}  // namespace raykiln
