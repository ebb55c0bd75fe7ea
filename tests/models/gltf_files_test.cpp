#include <random>

#include "models/gltf_builder.h"

namespace raykiln {
namespace {

using GltfFiles = GltfTest;

TEST_F(GltfFiles, EveryPackagingGivesTheSameModel) {
  const std::string expected = fingerprint(read());
  const Path buffer = folder.write("My Data/Caf\u00e9 50%.bin", binary);
  for (const char* uri :
       {"My%20Data/Caf%C3%A9%2050%25.bin", "My Data/Cafe\u0301 50%.bin", "my data\\CAF\u00c9 50%.BIN",
        "file:///C:/Users/me/My%20Data/Caf%E9%2050%25.bin",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"})
    EXPECT_EQ(fingerprint(load("model.gltf", gltf(uri))), expected) << uri;
  const std::string text = gltf("My Data/Caf\u00e9 50%.bin");
  EXPECT_EQ(fingerprint(load("MODEL.GLTF", "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"))), expected);
  EXPECT_THAT(load("model.gltf", text).files, ElementsAre(folder / "model.gltf", buffer));
}

TEST_F(GltfFiles, AMissingOrShortBufferIsNamed) {
  EXPECT_THAT(failure("a.gltf", gltf("a.bin")), HasSubstr("a.gltf: its buffer \"a.bin\" is missing"));
  folder.write("a.bin", binary.substr(0, 20));
  EXPECT_THAT(failure("a.gltf", gltf("a.bin")),
              HasSubstr("a.bin: the file is cut off: it has 20 of 36 bytes"));
  folder.write("a.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 36\n");
  EXPECT_THAT(failure("a.gltf", gltf("a.bin")), HasSubstr("a.bin: this is a Git LFS pointer"));
}

TEST_F(GltfFiles, EveryCutIsReportedAsOne) {
  const std::string packed = glb(), text = gltf("a.bin");
  for (size_t size = 4; size < packed.size(); size += 13)
    EXPECT_THAT(failure("a.glb", packed.substr(0, size)), HasSubstr("a.glb: the file is cut off")) << size;
  for (size_t size = 1; size < text.size(); size += 13)
    EXPECT_THAT(failure("a.gltf", text.substr(0, size)), HasSubstr("the file is cut off")) << size;
}

TEST_F(GltfFiles, BadJsonHasALine) {
  EXPECT_THAT(failure("a.gltf", "{\n\"a\": 1,\n]\n}"), HasSubstr("a.gltf:3: not valid JSON"));
}

TEST_F(GltfFiles, UnknownExtensionsAreNamed) {
  set("/extensionsUsed", R"(["KHR_materials_ior", "ACME_fur"])");
  EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("ignored: ACME_fur")));
  set("/extensionsRequired", R"(["ACME_fur"])");
  EXPECT_THAT(read_failure(), HasSubstr("not supported: ACME_fur"));
}

TEST_F(GltfFiles, NodesMayNotNestOrMultiplyWithoutEnd) {
  const auto chain = [&](int length, const char* format) {
    std::string nodes = "[";
    for (int i = 1; i < length; ++i) nodes += fmt::format(fmt::runtime(format), i);
    set("/nodes", nodes + R"({"mesh": 0}])");
    return read_failure();
  };
  EXPECT_THAT(chain(5000, R"({{"children": [{0}]}},)"), HasSubstr("nested more than 1024 deep"));
  EXPECT_THAT(chain(60, R"({{"children": [{0}, {0}]}},)"), HasSubstr("it holds more than"));
}

struct GltfFault {
  const char *pointer, *value, *message;
};
class GltfFaults : public GltfTest, public testing::WithParamInterface<GltfFault> {};

TEST_P(GltfFaults, NameTheirPlaceAndCause) {
  set_indices({0, 1, 2});
  set(GetParam().pointer, GetParam().value);
  EXPECT_THAT(read_failure(), AllOf(HasSubstr("model.glb: "), HasSubstr(GetParam().message)));
}

const GltfFault gltf_faults[] = {
    {"/asset/version", "\"1.0\"", "glTF 1.0 is not supported"},
    {"/nodes/0/children", "[0]", "nodes[0]: the nodes form a loop"},
    {"/nodes/0/mesh", "1", "nodes[0].mesh: index 1 is out of range"},
    {"/nodes/0/scale", "[1, 2]", "nodes[0].scale: expected 3 numbers, found a list of 2"},
    {"/scenes/0/nodes", "[-1]", "scenes[0].nodes[0]: expected a whole number"},
    {"/meshes/0/primitives/0/material", "3", "material: index 3 is out of range"},
    {"/meshes/0/primitives/0/mode", "9", "there is no mode 9"},
    {"/accessors/0/count", "2", "vertex index 2 is out of range of 2 vertices"},
    {"/accessors/0/count", "4000000000", "accessors[0]: its 4000000000 elements end at byte 48000000000"},
    {"/accessors/0/byteOffset", "4", "out of range of its buffer view's 36"},
    {"/accessors/0/type", "\"VEC2\"", "2 components where 3 are needed"},
    {"/accessors/0/componentType", "1", "there is no componentType 1"},
    {"/accessors/0", R"({"count": 1e9, "type": "VEC3", "componentType": 5126})", "too large"},
    {"/bufferViews/0/byteStride", "4", "a byteStride of 4"},
    {"/bufferViews/1/byteOffset", "1000", "bufferViews[1]: it ends at byte 1006"},
};
INSTANTIATE_TEST_SUITE_P(All, GltfFaults, testing::ValuesIn(gltf_faults));

TEST_F(GltfFiles, AnyChangedNumberGivesASoundModelOrAnError) {
  set_attribute("NORMAL", add_floats({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3));
  set_attribute("TEXCOORD_0", add_floats({0, 0, 1, 0, 0, 1}, 2));
  set_indices({0, 1, 2});
  add_texture(png_bytes(ByteImage({2, 2}, u8vec4(200))));
  set_material(R"({"normalTexture": {"index": 0, "texCoord": 0}})");
  set("/nodes/0/scale", "[1, 1, 1]");
  const std::string clean = glb();
  std::mt19937 random(1);
  int loaded = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = clean;
    bytes[std::min(bytes.find_first_of("0123456789", random() % bytes.size()), bytes.size() - 1)] =
        char('0' + random() % 10);
    bytes[bytes.size() - 1 - random() % binary.size()] = char(random());
    error_text([&] {
      EXPECT_TRUE(is_sound(load("a.glb", bytes))) << round;
      ++loaded;
    });
  }
  EXPECT_GT(loaded, 20);
  EXPECT_LT(loaded, 280);
}

}  // namespace
}  // namespace raykiln
