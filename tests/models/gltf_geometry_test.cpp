#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <cmath>

#include "models/gltf_builder.h"

namespace raykiln {
namespace {

using GltfGeometry = GltfTest;

TEST_F(GltfGeometry, StripsAndFansFaceOneWay) {
  set_attribute("POSITION", add_floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 3));
  set("/meshes/0/primitives/0/mode", 5);
  EXPECT_TRUE(is_near(facing_area(read()), {0, 0, 1}));
  set("/meshes/0/primitives/0/mode", 6);
  set_indices({0, 1, 3, 2});
  EXPECT_TRUE(is_near(facing_area(read()), {0, 0, 1}));
}

TEST_F(GltfGeometry, PointsAndLinesAreSkippedWithOneWarning) {
  set("/meshes/0/primitives/-", R"({"attributes": {"POSITION": 0}, "mode": 0})");
  set("/meshes/0/primitives/-", R"({"attributes": {"POSITION": 0}, "mode": 3})");
  EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("points and lines")));
  set("/meshes/0/primitives/0/mode", 1);
  EXPECT_THAT(read_failure(), HasSubstr("model.glb: the file has no triangles, only points or lines"));
}

TEST_F(GltfGeometry, InterleavedQuantisedAttributes) {
  const std::string vertices = raw_bytes<int16_t>(
      {0, 0, 0, 0, 0, 0, -32768, 0, 4, 0, 0, 0, 0, 0, 32767, 0, 0, -2, 0, 0, 32767, 0, 0, 0});
  set_attribute("POSITION", add_accessor(vertices, 5122, "VEC3", 3));
  set("/bufferViews/1/byteStride", 16);
  set("/accessors/-",
      R"({"bufferView": 1, "byteOffset": 8, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 3})");
  set_attribute("NORMAL", 2);
  const Mesh mesh = *read().objects[0].mesh;
  EXPECT_EQ(mesh.positions, (std::vector<vec3>{{0, 0, 0}, {4, 0, 0}, {0, -2, 0}}));
  EXPECT_EQ(mesh.normals, (std::vector<vec3>{{0, 0, -1}, {0, 0, 1}, {1, 0, 0}}));
}

TEST_F(GltfGeometry, SparseValuesReplaceDataOrZeros) {
  add_view(raw_bytes<uint8_t>({1, 2}));
  add_view(raw_bytes<float>({5, 0, 0, 0, 7, 0}));
  set("/accessors/0/sparse",
      R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}})");
  EXPECT_TRUE(is_near(world_box(read()).high, {5, 1, 0}));
  set("/accessors/0/sparse/count", 2);
  set("/accessors/0/bufferView", "null");
  EXPECT_TRUE(is_near(world_box(read()).high, {5, 7, 0}));
  set("/accessors/0/count", 2);
  EXPECT_THAT(read_failure(), HasSubstr("accessors[0].sparse.indices: index 2 is out of range"));
}

TEST_F(GltfGeometry, PrimitivesBecomeSlotsOfOneMesh) {
  set_material(R"({"name": "paint"})");
  const int colors = add_accessor(raw_bytes<uint8_t>({255, 0, 51, 255, 0, 51, 255, 0, 51}), 5121, "VEC3", 3);
  set("/accessors/1/normalized", "true");
  set("/meshes/0/primitives/-", fmt::format(R"({{"attributes": {{"POSITION": 0, "COLOR_0": {}}}}})", colors));
  const Model model = read();
  ASSERT_EQ(model.objects.size(), 1);
  const Object& object = model.objects[0];
  EXPECT_THAT(object.mesh->slots, ElementsAre(0, 1));
  EXPECT_EQ(model.materials[object.materials[0]].name, "paint");
  EXPECT_EQ(model.materials[object.materials[1]].name, "default");
  EXPECT_EQ(object.mesh->colors[0], vec4(1));
  EXPECT_EQ(object.mesh->colors[3], vec4(1, 0, 0.2f, 1));
}

TEST_F(GltfGeometry, APrimitiveTakesOnlyItsOwnVerticesFromAPool) {
  set_attribute("POSITION", add_floats({9, 9, 9, 0, 0, 0, 9, 9, 9, 2, 0, 0, 0, 2, 0}, 3));
  set_indices({3, 4, 1});
  EXPECT_EQ(read().objects[0].mesh->positions.size(), 3);
  EXPECT_TRUE(is_near(facing_area(read()), {0, 0, 2}));
}

TEST_F(GltfGeometry, NodesNestAndShareTheirMesh) {
  set("/nodes",
      R"([{"translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "scale": [2, 2, 2], "children": [1, 2]},
                    {"mesh": 0, "name": "wheel", "scale": [-1, 1, 1]},
                    {"mesh": 0, "name": "wheel", "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,3,1]}])");
  const Model model = read();
  EXPECT_EQ(model.objects[0].mesh, model.objects[1].mesh);
  EXPECT_EQ(model.objects[0].name, "wheel");
  EXPECT_EQ(model.objects[1].name, "wheel.2");
  EXPECT_TRUE(is_near(world_triangles(model)[0][1], {10, -2, 0}));
  EXPECT_TRUE(is_near(world_triangles(model)[1][1], {10, 2, 6}));
}

TEST_F(GltfGeometry, AScaleOfZeroHidesOrFlattens) {
  set("/nodes", R"([{"mesh": 0, "scale": [1, 1, 0], "children": [1]}, {"mesh": 0, "scale": [0, 0, 0]}])");
  const Model model = read();
  ASSERT_EQ(model.objects.size(), 1);
  EXPECT_GT(model.objects[0].transform[2].z, 0);
  EXPECT_TRUE(is_near(facing_area(model), {0, 0, 0.5}));
}

TEST_F(GltfGeometry, GpuInstancesLieWithinTheirNode) {
  add_floats({1, 0, 0, 0, 0, 5}, 3);
  set("/nodes/0",
      R"({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})");
  const Model model = read();
  ASSERT_EQ(model.objects.size(), 2);
  EXPECT_EQ(model.objects[0].mesh, model.objects[1].mesh);
  EXPECT_TRUE(is_near(world_box(model).high, {4, 2, 10}));
}

TEST_F(GltfGeometry, ScenesAreChosenByNameOrIndex) {
  set("/nodes", R"([{"mesh": 0, "name": "a"}, {"mesh": 0, "name": "b"}])");
  set("/scenes", R"([{"name": "Day", "nodes": [0]}, {"nodes": [1]}])");
  set("/scene", 1);
  EXPECT_EQ(read().objects[0].name, "b");
  EXPECT_EQ(read({.scene = "Day"}).objects[0].name, "a");
  EXPECT_EQ(read({.scene = "0"}).objects[0].name, "a");
  EXPECT_THAT(error_text([&] { read({.scene = "Night"}); }),
              HasSubstr(R"(no scene "Night"; the file has "Day", "scene_1")"));
}

TEST_F(GltfGeometry, MorphWeightsOfTheNodeOverruleThoseOfTheMesh) {
  add_floats({0, 0, 4, 0, 0, 4, 0, 0, 4}, 3);
  set("/meshes/0/primitives/0/targets", R"([{"POSITION": 1}])");
  set("/meshes/0/weights", "[0.5]");
  EXPECT_EQ(world_box(read()).low.z, 2);
  set("/nodes/0/weights", "[0.25]");
  EXPECT_EQ(world_box(read()).low.z, 1);
}

TEST_F(GltfGeometry, JointsAlonePlaceASkinnedMesh) {
  set_attribute("JOINTS_0",
                add_accessor(raw_bytes<uint8_t>({0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}), 5121, "VEC4", 3));
  set_attribute("WEIGHTS_0", add_floats({1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0}, 4));
  add_floats(
      {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1}, 16);
  set("/skins", R"([{"joints": [1, 2], "inverseBindMatrices": 3}])");
  set("/nodes",
      R"([{"mesh": 0, "skin": 0, "translation": [99, 0, 0]}, {"translation": [0, 2, 0], "children": [2]}, {"translation": [0, 0, 5]}])");
  const Corners corners = world_triangles(read())[0];
  EXPECT_TRUE(is_near(corners[0], {0, 2, 0}));
  EXPECT_TRUE(is_near(corners[1], {1, 2, 4}));
  EXPECT_TRUE(is_near(corners[2], {0, 3, 2}));
  set("/skins/0/joints", "[1]");
  EXPECT_THAT(read_failure(), HasSubstr("joint 1 is out of range"));
}

TEST_F(GltfGeometry, MeshoptViewsAreUnpackedAndTheirFallbackIsNotRead) {
  const std::vector<float> positions{0, 0, 0, 3, 0, 0, 0, 2, 0};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
  meshopt_encodeVertexVersion(0);
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
  const size_t offset = binary.size();
  add_view(raw_bytes(packed));
  set("/buffers/-", R"({"byteLength": 36, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})");
  set("/bufferViews/0/buffer", 1);
  const std::string extension = "/bufferViews/0/extensions/EXT_meshopt_compression";
  set(extension,
      fmt::format(
          R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}})",
          offset, packed.size()));
  EXPECT_TRUE(is_near(facing_area(read()), {0, 0, 3}));
  set(extension + "/count", 100'000'000);
  EXPECT_THAT(read_failure(), HasSubstr("too large"));
  set(extension + "/byteStride", 7);
  EXPECT_THAT(read_failure(), HasSubstr("items of 7 bytes"));
}

TEST_F(GltfGeometry, DracoPrimitivesAreUnpacked) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const vec3 corners[] = {{0, 0, 0}, {4, 0, 0}, {0, 2, 0}};
  builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), corners, corners + 1, corners + 2);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  add_view({packed.data(), packed.size()});
  set("/accessors/0/bufferView", "null");
  set("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression",
      R"({"bufferView": 1, "attributes": {"POSITION": 0}})");
  EXPECT_TRUE(is_near(facing_area(read()), {0, 0, 4}));
  set("/bufferViews/1/byteLength", 12);
  EXPECT_THAT(read_failure(), HasSubstr("the Draco data is damaged"));
}

TEST_F(GltfGeometry, TrianglesWithNanCornersAreDropped) {
  set_attribute("POSITION", add_floats({0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, 0, 0, INFINITY, 0, 0}, 3));
  set_indices({0, 1, 3, 0, 1, 2, 4, 1, 2});
  const Model model = read();
  EXPECT_TRUE(is_sound(model));
  EXPECT_EQ(model.objects[0].mesh->bounds, (Box{{0, 0, 0}, {1, 1, 0}}));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("not a finite number are skipped: 2")));
}

class GltfTangents : public GltfTest {
 protected:
  /// Two triangles that mirror one image across the edge that they share.
  GltfTangents() {
    set_attribute("POSITION", add_floats({0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0}, 3));
    set_attribute("NORMAL", add_floats({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 3));
    set_attribute("TEXCOORD_0", add_floats({0, 1, 1, 1, 0, 0, 1, 1}, 2));
    set_indices({0, 1, 2, 0, 2, 3});
    add_texture(png_bytes(ByteImage({1, 1}, {128, 128, 255, 255})));
    set_material(R"({"normalTexture": {"index": 0}})");
  }

  void expect_tangents(int triangle, vec3 tangent, float sign) {
    const Mesh mesh = *read().objects[0].mesh;
    for (int corner = 0; corner < 3; ++corner) {
      EXPECT_TRUE(is_near(vec3(mesh.tangents.at(mesh.triangles[triangle][corner])), tangent));
      EXPECT_EQ(mesh.tangents.at(mesh.triangles[triangle][corner]).w, sign);
    }
  }
};

TEST_F(GltfTangents, AreSplitWhereTheTextureIsMirrored) {
  expect_tangents(0, {1, 0, 0}, 1);
  expect_tangents(1, {-1, 0, 0}, -1);
}

TEST_F(GltfTangents, AreMadeForFlatShadingToo) {
  set("/meshes/0/primitives/0/attributes/NORMAL", "null");
  expect_tangents(0, {1, 0, 0}, 1);
  expect_tangents(1, {-1, 0, 0}, -1);
}

TEST_F(GltfTangents, FollowTheTextureTransform) {
  set("/materials/0/normalTexture/extensions/KHR_texture_transform/rotation", "1.57079632679");
  expect_tangents(0, {0, -1, 0}, 1);
}

TEST_F(GltfTangents, SoundOnesAreKept) {
  set_attribute("TANGENT", add_floats({0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1}, 4));
  expect_tangents(0, {0, 1, 0}, -1);
}

TEST_F(GltfTangents, BrokenOnesAreReplaced) {
  set_attribute("TANGENT", add_floats({0, 0, 0, 1, NAN, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 0}, 4));
  expect_tangents(0, {1, 0, 0}, 1);
  expect_tangents(1, {-1, 0, 0}, -1);
}

TEST_F(GltfTangents, AreLeftOutWhereNoMaterialNeedsThem) {
  set_material("{}");
  EXPECT_THAT(read().objects[0].mesh->tangents, IsEmpty());
}

}  // namespace
}  // namespace raykiln
