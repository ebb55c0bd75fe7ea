#include <algorithm>

#include "models/model_checks.h"

namespace raykiln {
namespace {

using Ply = ModelTest;
using Stl = ModelTest;

std::string ply_header(const std::string& format, const std::string& type,
                       const std::string& more_vertex = "", const std::string& more_face = "") {
  return fmt::format(
      "ply\nformat {0} 1.0\nelement vertex 4\nproperty {1} x\nproperty {1} y\nproperty {1} z\n{2}"
      "element face 2\nproperty list uchar int vertex_indices\n{3}end_header\n",
      format, type, more_vertex, more_face);
}
const std::string text_ply =
    ply_header("ascii", "float") + "0 0 0\n1.5 0 0\n1.5 2 0\n0 2 0\n3 0 1 2\n3 0 2 3\n";

template <class T>
std::string binary_ply(bool big_endian, const std::vector<T>& coordinates) {
  const auto ordered = [&](std::string bytes) {
    if (big_endian) std::reverse(bytes.begin(), bytes.end());
    return bytes;
  };
  std::string bytes = ply_header(big_endian ? "binary_big_endian" : "binary_little_endian",
                                 sizeof(T) == 8 ? "double" : "float");
  for (const T value : coordinates) bytes += ordered(raw_bytes<T>({value}));
  for (const ivec3 face : {ivec3(0, 1, 2), ivec3(0, 2, 3)}) {
    bytes += '\3';
    for (int i = 0; i < 3; ++i) bytes += ordered(raw_bytes<int>({face[i]}));
  }
  return bytes;
}
const std::vector<float> ply_corners{0, 0, 0, 1.5, 0, 0, 1.5, 2, 0, 0, 2, 0};

TEST_F(Ply, EveryEncodingGivesTheSameMesh) {
  const Model model = load("a.ply", text_ply);
  EXPECT_TRUE(is_near(facing_area(model), {0, 0, 3}));
  for (const std::string& bytes :
       {binary_ply(false, ply_corners), binary_ply(true, ply_corners), replaced(text_ply, "\n", "\r\n"),
        replaced(text_ply, "\n", "\r"), "\xEF\xBB\xBF" + text_ply, replaced(text_ply, "1.5", "1,5")})
    EXPECT_EQ(fingerprint(load("a.ply", bytes)), fingerprint(model));
}

TEST_F(Ply, DoublesKeepTheirDetail) {
  const double far = 5400000.001;
  const Model model =
      load("a.ply", binary_ply<double>(false, {far, 0, 0, far + 0.002, 0, 0, far + 0.002, 1, 0, far, 1, 0}));
  EXPECT_NEAR(surface_area(model), 0.002, 1e-8);
}

TEST_F(Ply, ColoursOfVerticesOrFaces) {
  const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  const Model vertices =
      load("a.ply", ply_header("ascii", "float", rgb) +
                        "0 0 0 255 128 0\n1 0 0 0 0 0\n1 1 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n3 0 2 3\n");
  EXPECT_TRUE(is_near(vec3(vertices.objects[0].mesh->colors.at(0)) * vertices.materials[0].base_color,
                      {1, 0.21586, 0}));
  const Mesh faces = *load("a.ply", ply_header("ascii", "float", "", rgb) +
                                        "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n")
                          .objects[0]
                          .mesh;
  EXPECT_EQ(faces.colors.at(faces.triangles[0].x), vec4(1, 0, 0, 1));
  EXPECT_EQ(faces.colors.at(faces.triangles[1].x), vec4(0, 0, 1, 1));
}

TEST_F(Ply, ATextureKeepsItsSeams) {
  folder.write("my scan.png", png_bytes(ByteImage({1, 1}, u8vec4(255))));
  const Model model =
      load("a.ply", ply_header("ascii", "float", "comment TextureFile my scan.png\n",
                               "property list uchar float texcoord\n") +
                        "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0.5 0.25 1 1 0 1\n");
  const Mesh& mesh = *model.objects[0].mesh;
  EXPECT_NE(model.materials[0].map(MapSlot::base_color).image, nullptr);
  EXPECT_EQ(mesh.positions.size(), 5);
  EXPECT_EQ(mesh.uvs[0][mesh.triangles[0].x], vec2(0, 1));
  EXPECT_EQ(mesh.uvs[0][mesh.triangles[1].x], vec2(0.5, 0.75));
}

TEST_F(Ply, Strips) {
  const std::string header = replaced(ply_header("ascii", "float"), "face 2", "tristrips 1");
  EXPECT_TRUE(is_near(facing_area(load("a.ply", header + "0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 0 1 2\n")),
                      {0, 0, 1.5}));
}

TEST_F(Ply, Faults) {
  for (const std::string& whole : {text_ply.substr(0, text_ply.size() - 1), binary_ply(false, ply_corners)})
    for (size_t size = 3; size < whole.size(); size += 3)
      EXPECT_THAT(failure("a.ply", whole.substr(0, size)), HasSubstr("cut off")) << size;
  EXPECT_THAT(failure("a.ply", replaced(text_ply, "0 2 3", "0 2 4")),
              HasSubstr("a.ply:15: vertex index 4 is out of range"));
  EXPECT_THAT(failure("a.ply", replaced(text_ply, "vertex 4", "vertex 4000000000")),
              HasSubstr("too short for \"element vertex 4000000000\""));
  EXPECT_THAT(failure("a.ply", replaced(text_ply, "face 2", "face 0")), HasSubstr("only points"));
}

const std::string text_stl =
    "solid a\nfacet normal 1 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 "
    "0\nendloop\nendfacet\nendsolid a\n";
const std::string binary_stl = "solid" + std::string(75, ' ') + raw_bytes<uint32_t>({1}) +
                               raw_bytes<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0}) + std::string(2, '\0');

TEST_F(Stl, TextAndBinaryAreFlatAndNeutral) {
  std::string shouted = text_stl;
  std::transform(shouted.begin(), shouted.end(), shouted.begin(), toupper);
  for (const std::string& bytes : {text_stl, binary_stl, binary_stl + "padding", shouted,
                                   "\xEF\xBB\xBF\r\n" + replaced(text_stl, "\n", "\r\n")}) {
    const Model model = load("a.STL", bytes);
    EXPECT_TRUE(is_near(facing_area(model), {0, 0, 3}));
    EXPECT_EQ(model.objects[0].name, "a");
    EXPECT_THAT(model.objects[0].mesh->normals, IsEmpty());
    EXPECT_THAT(model.materials, ElementsAre(Material{.name = "default"}));
  }
}

TEST_F(Stl, CutsAreReported) {
  for (const std::string& whole : {text_stl.substr(0, text_stl.find("endfacet")), binary_stl})
    for (size_t size = 1; size < whole.size(); size += 7)
      EXPECT_THAT(failure("a.stl", whole.substr(0, size)), HasSubstr("cut off")) << size;
}

}  // namespace
}  // namespace raykiln
