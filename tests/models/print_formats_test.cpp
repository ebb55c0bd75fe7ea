// Colours of STL files, ZBrush's OBJ files, and what OBJ and PLY files hold that is not read.
#include "models/model_checks.h"

namespace raykiln {
namespace {

using namespace std::string_literals;
using testing::UnorderedElementsAre;

class StlColors : public ModelTest {
 protected:
  std::vector<vec3> colors(std::string header, const std::vector<uint16_t>& attributes) const {
    header.resize(80, ' ');
    header += raw_bytes<uint32_t>({uint32_t(attributes.size())});
    for (const uint16_t attribute : attributes)
      header += raw_bytes<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) + raw_bytes<uint16_t>({attribute});
    const Model model = load("a.stl", header);
    const Object& object = model.objects.at(0);
    std::vector<vec3> result;
    for (size_t i = 0; i < attributes.size(); ++i)
      result.push_back(model.materials[object.materials[object.mesh->slot_of(i)]].base_color *
                       (object.mesh->colors.empty() ? vec3(1) : vec3(object.mesh->colors[3 * i])));
    return result;
  }

  const vec3 red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1}, plain = Material().base_color;
};

TEST_F(StlColors, Materialise) {
  const std::string header = "STLB COLOR=\0\xFF\0\xFF,MATERIAL="s;
  EXPECT_THAT(colors(header, {0x001F, 0x7C00, 0x801F, 0}), ElementsAre(red, blue, green, vec3(0)));
  EXPECT_THAT(colors(header, {0, 0}), ElementsAre(green, green));
}

TEST_F(StlColors, VisCamAndMeshLab) {
  EXPECT_THAT(colors("VCG", {0x801F, 0xFC00, 0x2020, 0}), ElementsAre(blue, red, plain, plain));
  EXPECT_THAT(colors("COLOR=\x7F\x7F\x7F MATERIAL=", {0x801F, 0xFC00}), ElementsAre(red, blue));
}

TEST_F(StlColors, ManyKeepTheirValues) {
  std::vector<uint16_t> attributes{0, 0xFC00};
  for (uint16_t i = 0; i < 500; ++i) attributes.push_back(0x8000 + i);
  const std::vector<vec3> result = colors("", attributes);
  EXPECT_THAT((std::array{result[0], result[1], result[2 + 31]}), ElementsAre(plain, red, blue));
}

using ZBrush = ModelTest;
const std::string zbrush_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST_F(ZBrush, OneClosingNulIsNoDamage) {
  const std::string obj = "mtllib a.mtl\nusemtl m\n" + zbrush_vertices + "f 1 2 3";
  folder.write("a.mtl", "newmtl m\r\nKd 1 0 0\r\n\0"s);
  for (const std::string& ending : {"\n\n\0"s, "\0"s, "\r\n\0\r\n"s, "\n\0# the next file\n"s})
    EXPECT_EQ(fingerprint(load("a.obj", obj + ending)), fingerprint(load("a.obj", obj + "\n")));
  EXPECT_THAT(failure("a.obj", obj + "\n" + std::string(100, '\0')), HasSubstr("binary data"));
}

TEST_F(ZBrush, PolypaintColoursTheVerticesBeforeItUnlessThereIsATexture) {
  const std::string obj =
      zbrush_vertices + zbrush_vertices + "#MRGB 00ff0000ff00ff00\r\n#MRGB ff000080\r\nf 1 2 3\nf 4 5 6\n";
  const Model model = load("a.obj", obj);
  const std::vector<vec4>& colors = model.objects[0].mesh->colors;
  EXPECT_EQ(model.materials[0].base_color, vec3(1));
  EXPECT_THAT((std::array{colors.at(2), colors.at(3), colors.at(4)}),
              ElementsAre(vec4(1), vec4(1, 0, 0, 1), vec4(0, 1, 0, 1)));
  EXPECT_TRUE(is_near(colors.at(5), {0, 0, 0.21586}));
  EXPECT_THAT(load("a.obj", replaced(obj, "ff000080", "ff00")).warnings, ElementsAre(HasSubstr("polypaint")));

  folder.write("t.png", png_bytes(ByteImage({1, 1}, u8vec4(255))));
  folder.write("a.mtl", "newmtl m\nmap_Kd t.png\n");
  EXPECT_THAT(load("a.obj", "usemtl m\n" + obj).objects[0].mesh->colors, IsEmpty());
}

class MtlMaps : public ModelTest {
 protected:
  Model with_keys(const std::string& keys, u8vec4 texel = u8vec4(255)) const {
    folder.write("t.png", png_bytes(ByteImage({1, 1}, texel)));
    folder.write("a.mtl", "newmtl m\n" + keys + "\nnewmtl n\n" + keys + "\nnewmtl unused\ndecal t.png\n");
    return load("a.obj", zbrush_vertices + "usemtl m\nf 1 2 3\nusemtl n\nf 1 2 3\n");
  }
};

TEST_F(MtlMaps, AColourMapsAlphaIsCoverageUnlessItIsUnused) {
  const Material leaf = with_keys("map_Kd -s 2 2 t.png", {0, 255, 0, 77}).materials[0];
  EXPECT_EQ(leaf.alpha_mode, AlphaMode::blend);
  EXPECT_EQ(leaf.map(MapSlot::alpha), leaf.map(MapSlot::base_color));
  for (const int alpha : {0, 255}) {
    const Material solid = with_keys("map_Kd t.png", {0, 255, 0, alpha}).materials[0];
    EXPECT_EQ(solid.alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(solid.map(MapSlot::alpha).image, nullptr);
  }
}

TEST_F(MtlMaps, UnreadOnesGetOneWarningEach) {
  EXPECT_THAT(with_keys("map_Kd -mm 0 1 t.png\nmap_Ka t.png\nmap_aat on").warnings, IsEmpty());
  EXPECT_THAT(
      with_keys("map_Ka t.png\ndisp t.png\nrefl -type sphere t.png\nmap_Ks -mm 0.2 0.5 t.png").warnings,
      UnorderedElementsAre(HasSubstr("\"map_ka\""), HasSubstr("\"disp\""), HasSubstr("\"refl\""),
                           HasSubstr("-mm")));
}

using PlyWarnings = ModelTest;

TEST_F(PlyWarnings, AlphaAndATextureWithoutCoordinates) {
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\nelement face 1\n"
      "property list uchar int vertex_indices\nend_header\n0 0 0 9 9 9 255\n1 0 0 9 9 9 0\n0 1 0 9 9 9 "
      "255\n3 0 1 2\n";
  EXPECT_THAT(load("a.ply", ply).warnings, IsEmpty());
  EXPECT_THAT(load("a.ply", replaced(ply, "255", "128")).warnings, ElementsAre(HasSubstr("alpha")));
  EXPECT_THAT(load("a.ply", replaced(ply, "end_header", "comment TextureFile t.png\nend_header")).warnings,
              ElementsAre(HasSubstr("no texture coordinates")));
}

}  // namespace
}  // namespace raykiln
