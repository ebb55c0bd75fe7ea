#include "models/model_checks.h"

namespace raykiln {
namespace {

class Mtl : public ModelTest {
 protected:
  Mtl() { write_pixel("grey.png", {51, 51, 51, 255}); }

  void write_pixel(const std::string& name, u8vec4 color) const {
    folder.write(name, png_bytes(ByteImage({1, 1}, color)));
  }
  Model model(const std::string& statements, const std::string& heading = "") const {
    folder.write("a.mtl", heading + "newmtl m\n" + statements + "\n");
    return load("a.obj",
                "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n");
  }
  Material material(const std::string& statements, const std::string& heading = "") const {
    return model(statements, heading).materials.at(0);
  }
};

TEST_F(Mtl, NoHighlightIsExactlyLambertian) {
  for (const char* statements :
       {"Kd 0.25 0.5 1\nKs 0 0 0\nNs 10\nillum 2", "Kd 0.25 0.5 1", "Kd 0.25 0.5 1\nKs 1 1 1\nillum 1"}) {
    const Material m = material(statements);
    EXPECT_EQ(m.base_color, vec3(0.25, 0.5, 1));
    EXPECT_EQ(m.specular + m.metallic + m.transmission + m.mirror.x, 0) << statements;
  }
}

TEST_F(Mtl, PhongTermsAreKeptAndBecomePlasticOrMetal) {
  const Material plastic = material("Kd 0.5 0 0\nKs 0.5\nNs 30\nKe 17 12 4");
  EXPECT_EQ(plastic.phong, (PhongTerms{true, {0.5, 0, 0}, vec3(0.5), 30}));
  EXPECT_EQ(plastic.specular * plastic.specular_color, vec3(1));
  EXPECT_FLOAT_EQ(plastic.roughness, 0.5);
  EXPECT_EQ(plastic.emission, vec3(17, 12, 4));
  EXPECT_TRUE(plastic.double_sided);
  const Material gold = material("Kd 0 0 0\nKs 1 0.75 0.25\nNs 30");
  EXPECT_EQ(gold.metallic, 1);
  EXPECT_EQ(gold.base_color, vec3(1, 0.75, 0.25));
}

TEST_F(Mtl, MirrorsComeFromIllumOrNr) {
  EXPECT_EQ(material("Kd 0\nKs 0.75\nillum 5").mirror, vec3(0.75));
  EXPECT_EQ(material("Kd 0\nKs 0.75\nillum 3").metallic, 0);
  EXPECT_EQ(material("Ks 0.5 1 0\nnr 0,5").mirror, vec3(0.25, 0.5, 0));
  EXPECT_EQ(material("Ks 1\nillum 3\nNr 0").mirror, vec3(0));
}

TEST_F(Mtl, GlassComesFromIllum) {
  const Material solid = material("Kd 0.01\nKs 0.3\nTf 0.5 0.25 0.5\nNi 1.25\nillum 7");
  EXPECT_TRUE(solid.transmission == 1 && !solid.thin_walled && solid.roughness == 0 && solid.alpha == 1);
  EXPECT_EQ(solid.ior, 1.25);
  EXPECT_EQ(solid.base_color, vec3(1, 0.5, 1));
  const Material pane = material("Kd 1\nd 0.25\nillum 4");
  EXPECT_TRUE(pane.transmission == 0.75 && pane.thin_walled);
  EXPECT_EQ(material("illum 4\nKd 0.5\nTf 1 1 1\nNi 1.00\nKs 0.5").transmission, 0)
      << "Maya's ordinary material";
}

TEST_F(Mtl, DissolveOverrulesTrAndNothingIsInvisible) {
  for (const char* statements : {"d 0.75\nTr 0.5", "Tr 0.5\nd 0.75", "Tr 0.25", "d -halo 0.75"}) {
    EXPECT_EQ(material(statements).alpha, 0.75) << statements;
    EXPECT_EQ(material(statements).alpha_mode, AlphaMode::blend);
  }
  EXPECT_EQ(material("Tr 1").alpha_mode, AlphaMode::opaque);
  EXPECT_EQ(material("d 0").alpha, 1);
  EXPECT_THAT(model("d 0").warnings, ElementsAre(HasSubstr("\"d 0\"")));
}

TEST_F(Mtl, AnOpacityMapIsGreyOrAnAlphaChannel) {
  write_pixel("leaf.png", {0, 200, 0, 77});
  EXPECT_EQ(material("map_d grey.png").map(MapSlot::alpha).image->bytes().pixels[0].w, 51);
  EXPECT_EQ(material("map_d leaf.png\nillum 9").map(MapSlot::alpha).image->bytes().pixels[0].w, 77);
  EXPECT_EQ(material("map_d leaf.png").alpha_mode, AlphaMode::blend);
}

TEST_F(Mtl, AColourBesideAMapMultipliesItUnlessAbsentOrBlack) {
  EXPECT_EQ(material("map_Kd grey.png").base_color, vec3(1));
  EXPECT_EQ(material("Kd 0 0 0\nmap_Kd grey.png").base_color, vec3(1));
  EXPECT_EQ(material("map_Kd grey.png\nKd 0.5").base_color, vec3(0.5));
  EXPECT_EQ(material("map_Ke grey.png").emission, vec3(1));
}

TEST_F(Mtl, TextureOptionsCountVUpwards) {
  const TextureMap map = material("map_Kd -o 0.5 0.25 -s 2 3 -clamp on grey.png").map(MapSlot::base_color);
  EXPECT_EQ(map.u_row, vec3(2, 0, 0.5));
  // The file's v of 1 is stored as 0, becomes 3.25, and so is read at -2.25.
  EXPECT_EQ(map.v_row, vec3(0, 3, -2.25));
  EXPECT_EQ(map.wrap_v, Wrap::clamp);
}

TEST_F(Mtl, BumpHoldsNormalsOrHeights) {
  write_pixel("normals.png", {100, 140, 250, 255});
  const Material given = material("map_Bump -bm 0.5 normals.png");
  EXPECT_EQ(given.map(MapSlot::normal).image->bytes().pixels[0], u8vec4(100, 140, 250, 255));
  EXPECT_EQ(given.normal_scale, 0.5);

  ByteImage hill({64, 64}, {0, 0, 0, 255});
  hill.at(8, 8) = u8vec4(255);
  folder.write("hill.png", png_bytes(hill));
  const Model derived = model("bump hill.png");
  const ByteImage& normals = derived.materials[0].map(MapSlot::normal).image->bytes();
  EXPECT_EQ(normals.at(30, 30), u8vec4(128, 128, 255, 255));
  EXPECT_GT(normals.at(9, 8).x, 150) << "right of the hill, the normal leans right";
  EXPECT_GT(normals.at(8, 7).y, 150) << "above it, up";
  EXPECT_EQ(derived.objects[0].mesh->tangents.at(0), vec4(1, 0, 0, 1));
}

TEST_F(Mtl, PhysicalKeys) {
  const Material m = material("Kd 1\nNs 900\nPr 0.25\nPm 0.75\nPc 0.5\nPs 1\nnorm grey.png");
  EXPECT_TRUE(m.roughness == 0.25 && m.metallic == 0.75 && m.specular == 1 && m.clearcoat == 0.5 &&
              m.sheen_color == vec3(1));
  EXPECT_EQ(m.map(MapSlot::normal).image->bytes().pixels[0].z, 51);
  const Material mapped = material("map_Pr grey.png\nmap_Pm grey.png");
  EXPECT_EQ(mapped.roughness * mapped.map(MapSlot::roughness).image->bytes().pixels[0].y, 51);
  EXPECT_EQ(mapped.metallic * mapped.map(MapSlot::metallic).image->bytes().pixels[0].z, 51);
}

TEST_F(Mtl, BlendersPackingIsUndone) {
  const Material m =
      material("Ns 250\nKa 0.75 0.75 0.75\nKd 0.8 0.1 0.1\nKs 0.5 0.5 0.5\nNi 1.45\nd 1\nillum 3",
               "# Blender 4.0.2 MTL File: 'None'\n");
  EXPECT_TRUE(m.roughness == 0.5 && m.metallic == 0.75 && m.mirror == vec3(0) && m.ior == 1.45f);
}

TEST_F(Mtl, NamesMayHoldAHashAndComeFromSeveralFiles) {
  folder.write("one.mtl", "newmtl Material #25\nKd 0.25\n");
  folder.write("two b.mtl", "newmtl Material #26\nKd 0.5\n");
  const Model read =
      load("a.obj", "mtllib one.mtl two b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Material #26\nf 1 2 3\n");
  EXPECT_EQ(read.materials.at(0).name, "Material #26");
  EXPECT_EQ(read.materials[0].base_color, vec3(0.5));
}

TEST_F(Mtl, AMissingTextureWarnsOnceAndAFailedDownloadIsAnError) {
  const Model missing = model("map_Kd gone.png\nbump gone.png");
  EXPECT_THAT(missing.warnings, ElementsAre(HasSubstr("\"gone.png\" is missing")));
  EXPECT_EQ(missing.materials[0].base_color, Material().base_color);
  folder.write("other.jxl", "\xFF\x0Aunsupported");
  EXPECT_THAT(model("map_Kd other.jxl").warnings, ElementsAre(HasSubstr("other.jxl: not a readable")));
  folder.write("cut.png", read_file(folder / "grey.png").substr(0, 40));
  EXPECT_THAT(error_text([&] { model("map_Kd cut.png"); }), HasSubstr("cut.png: the file is cut off"));
  EXPECT_THAT(error_text([&] { model("Ns 1\nKd 1 red 0"); }), HasSubstr("a.mtl:3: \"red\" is not a number"));
}

}  // namespace
}  // namespace raykiln
