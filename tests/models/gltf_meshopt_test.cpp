// The base64 streams are what meshoptimizer 1.0 makes of the values that each test expects.
#include <algorithm>
#include <cstring>

#include "gltf_builder.h"
#include "io/gltf/document.h"

namespace raykiln {
namespace {

class GltfMeshopt : public GltfTest {
 protected:
  /// Makes view 0 the packed one.
  void set_packed(const std::string& base64, int count, int stride, const std::string& filter = "NONE") {
    const size_t length = base64.size() / 4 * 3 - std::ranges::count(base64, '=');
    set("/extensionsRequired", R"(["KHR_meshopt_compression"])");
    set("/buffers/1", fmt::format(R"({{"uri": "data:;base64,{}"}})", base64));
    set("/bufferViews/0/extensions/KHR_meshopt_compression",
        fmt::format(R"({{"buffer": 1, "byteLength": {}, "count": {}, "byteStride": {}, "mode": "ATTRIBUTES",
                        "filter": "{}"}})",
                    length, count, stride, filter));
  }

  template <class T>
  std::vector<T> unpacked() const {
    const Path path = folder / "model.glb";
    FileFinder finder(path, false);
    const gltf::Document document(path, glb(), finder);
    const std::string_view bytes = document.view(document.root()["accessors"].item(0)["bufferView"]);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  const std::string extension = "/bufferViews/0/extensions/KHR_meshopt_compression";
  const std::string packed_triangle = "ofrqqgCAfwCAfwAAgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA==";
};

TEST_F(GltfMeshopt, AModelThatRequiresVersion1Opens) {
  set_packed(packed_triangle, 3, 12);
  EXPECT_TRUE(is_near(facing_area(read()), {0, 0, 3}));
  EXPECT_THAT(read().warnings, IsEmpty());
}

TEST_F(GltfMeshopt, EveryBitLengthAndRotatedDeltasDecodeAcrossBlocks) {
  set_packed(
      "oQABpqpEURRFAAECAQACAAECAQACAAECAQACAAECAQACAAECAQACRFEURQABAgEAAgABAgEAAgABAgEAAgABAgEAAgABAgEAAkRR"
      "FEUAAQIBAAIAAQIBAAIAAQIBAAIAAQIBAAIAAQIBAAIRUUQEAgCpYACqqQAMqqkAgKoBAKkwAKqpAAaqqQDAqqkAAAAAAAELAQEL"
      "CwEBCwsBAQsLAQELCwEBCwsBAQsLAQELCwEBCwsBAQsLAQELCwEBCwsBAQsLAQELCwEBCwsBAQsLVFVVVQEBAgIBAQICAQECAgEB"
      "AgIBAQICAQECAgEBAgIBAQICAQECAgEBAgIBAQICAQECAgEBAgIBAQICAQECAlRVVVUBAAEBAAEBAAEBAAEBAAEBAAEBAAEBAAEB"
      "AAEBAAEBAAEBAAEBAAEBAAEBAAFQVVVVAQACAQACAQACAQACAQACAQACAQACAQACAQACAQACAQACAQACAQACAQACqaqqagAExN0D"
      "BwPxMXEvIWPiYg8P4mLictY+U9fTX1PFx8XExA/ExMTU9NS9fQ+19b1r5a+mrg8Ppq6mvpp6n5sPl5ufiYuJiIgPiIiImLiY+bkP"
      "ebn5p6nrauoPaupq+l62218PD1vX201PTUxMD0xMTFx8XDX1Dz19NeNtJy4mLiYuNhLyFxMPd3ExAA8DBwNVVaarAAABAgAAAQIA"
      "AAECABgAqqkAAQELCwABAQICAAEAAQABAAIBAATE0AMHwX4MZdesOjep2mgJe+0AAAAAAAAAVQAAAAAAAAA/BwAAAAAAIgA=",
      270, 16);
  std::vector<uint32_t> expected;
  for (uint32_t i = 0; i < 270; ++i)
    expected.insert(expected.end(),
                    {i / 24 * 0x010101 + (i % 37 == 0 ? 0x55000000 : 0), i / 8 * 250 + (i / 16 * 255 << 16),
                     0x3f000000 ^ (i * i / 32 % 16 << 6), i < 256 ? 7 : i * i * 97 % 251});
  EXPECT_EQ(unpacked<uint32_t>(), expected);
}

TEST_F(GltfMeshopt, SixteenBitDeltasCarryAndWrap) {
  // Made by hand: literal deltas of (1, -1) and (256, -2), from a baseline of (255, 0).
  set_packed("of8CAAACAQMAAAAAAAAAAAAAAAAAAAAAAAAAAAD/AAAAAQ==", 2, 4);
  EXPECT_THAT(unpacked<uint16_t>(), ElementsAre(256, 65535, 512, 65533));
}

TEST_F(GltfMeshopt, TheColorFilterGivesRgba) {
  const std::array colors{1.0, 0.0, 0.0, 1.0, 0.2, 0.6, 0.4, 0.5, 0.0, 0.0, 1.0, 0.0};
  set_packed("of8AMjEAl2MAZGUAPT8AAAAAAAAAAAAAAAAAAAAAAAAAID/hfwA=", 3, 4, "COLOR");
  for (size_t i = 0; i < colors.size(); ++i)
    EXPECT_NEAR(unpacked<uint8_t>().at(i) / 255.0, colors[i], 2.0 / 127) << i;
  set_packed("of//AGZlAAYFANDLABELAMrLAAwLAAIAAAUHAAAAAAAAAAAAAAAAAAAABP8HAfz/DwAA", 3, 8, "COLOR");
  for (size_t i = 0; i < colors.size(); ++i)
    EXPECT_NEAR(unpacked<uint16_t>().at(i) / 65535.0, colors[i], 2.0 / 4095) << i;
}

TEST_F(GltfMeshopt, DamagedStreamsAreRefused) {
  for (const int count : {2, 4, 300}) {
    set_packed(packed_triangle, count, 12);
    EXPECT_THAT(read_failure(), HasSubstr("the meshopt data is damaged")) << count;
  }
  set_packed(packed_triangle, 3, 12);
  set(extension + "/byteLength", 20);
  EXPECT_THAT(read_failure(), HasSubstr("the meshopt data is damaged"));
  set(extension + "/count", 100'000'000);
  EXPECT_THAT(read_failure(), HasSubstr("too large"));
  set_packed(packed_triangle, 3, 12, "COLOR");
  EXPECT_THAT(read_failure(), HasSubstr(R"(no filter "COLOR" for a stride of 12)"));
}

}  // namespace
}  // namespace raykiln
