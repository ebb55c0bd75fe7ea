#include "io/3mf/painting.h"
#include "models/model_checks.h"
#include "support/archive_bytes.h"

namespace raykiln {
namespace {

using testing::UnorderedElementsAre;

const std::string root_relationship =
    R"(<Relationships><Relationship Target="/Metadata/thumbnail.png" Type="http://example.org/thumbnail"/>
       <Relationship Target="/3D/Main.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
       </Relationships>)";

/// An object with one triangle of area 3 for each entry of `triangles`, which are more attributes.
std::string mesh_object(int id, const std::string& attributes = "",
                        const std::vector<std::string>& triangles = {""}) {
  std::string text = fmt::format(R"(<object id="{}" {}><mesh><vertices><vertex x="0" y="0" z="0"/>
    <vertex x="2" y="0" z="0"/><vertex x="0" y="0" z="3"/></vertices><triangles>)",
                                 id, attributes);
  for (const std::string& more : triangles) text += R"(<triangle v1="0" v2="1" v3="2" )" + more + "/>";
  return text + "</triangles></mesh></object>";
}

std::string model_xml(const std::string& resources, const std::string& build = "<item objectid='1'/>",
                      const std::string& unit = "millimeter") {
  return fmt::format(
      "<?xml version='1.0'?>\n<model unit='{}'><resources>{}</resources><build>{}</build></model>", unit,
      resources, build);
}

std::string package_bytes(const std::string& model, std::vector<ArchiveEntry> more = {},
                          const char* options = "") {
  more.insert(more.end(), {{"3D/Main.model", model},
                           {"_rels/.rels", root_relationship},
                           {"Metadata/thumbnail.png", "never read"}});
  return archive_bytes(more, "zip", options);
}

const Material& material_at(const Model& model, size_t triangle, size_t object = 0) {
  const Object& placed = model.objects.at(object);
  return model.materials.at(placed.materials.at(placed.mesh->slot_of(triangle)));
}

vec3 color_at(const Model& model, size_t triangle, int corner = 0, size_t object = 0) {
  const Mesh& mesh = *model.objects.at(object).mesh;
  return material_at(model, triangle, object).base_color *
         (mesh.colors.empty() ? vec3(1) : vec3(mesh.colors[mesh.triangles.at(triangle)[corner]]));
}

class ThreeMf : public ModelTest {
 protected:
  Model open(const std::string& model, const std::vector<ArchiveEntry>& more = {}) const {
    return load("a.3mf", package_bytes(model, more));
  }
  std::string refusal(const std::string& model) const { return failure("a.3mf", package_bytes(model)); }
};

const std::string palette = R"(<m:colorgroup id="5"><m:color color="#FF000000"/><m:color color="#00ff00"/>
                               <m:color color="#00008080"/></m:colorgroup>)";
const std::string bases = R"(<basematerials id="6"><base name="PLA" displaycolor="#0000FF"/>
                             <base name="PETG" displaycolor="#FF000080"/></basematerials>)";
const std::string texture_group = R"(
  <m:texture2d id="3" path="/3D/My%20Textures/A.png" tilestyleu="mirror" tilestylev="clamp" filter="nearest"/>
  <m:texture2dgroup id="4" texid="3"><m:tex2coord u="0.25" v="0"/><m:tex2coord u="1" v="0.75"/>
  </m:texture2dgroup>)";

ArchiveEntry texture_part(u8vec4 texel) {
  return {"3D/my textures/a.png", png_bytes(ByteImage({1, 1}, texel))};
}

TEST_F(ThreeMf, IsTurnedToYUpAndScaledToMillimetres) {
  for (const auto& [unit, scale] :
       {std::pair{"micron", 0.001}, {"millimeter", 1}, {"inch", 25.4}, {"meter", 1e3}}) {
    const Model model = open(model_xml(mesh_object(1, "name='sail'"),
                                       "<item objectid='1' transform='0 1 0 -1 0 0 0 0 1 5 6 7'/>", unit));
    EXPECT_TRUE(is_near(world_box(model).low / scale, {5, 7, -8})) << unit;
    EXPECT_TRUE(is_near(world_box(model).high / scale, {5, 10, -6})) << unit;
    EXPECT_EQ(model.objects[0].name, "sail");
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST_F(ThreeMf, TheWayOfSavingMakesNoDifference) {
  const std::string xml = model_xml(palette + mesh_object(1, "pid='5' pindex='1'"));
  const std::string expected = fingerprint(open(xml));
  for (const char* options : {"zip64", "compression=store"})
    EXPECT_EQ(fingerprint(load("a.3MF", package_bytes(xml, {}, options))), expected) << options;
  std::string utf16 = "\xFF\xFE";
  for (const char c : xml) utf16 += {c, '\0'};
  for (const std::string& text : {"\xEF\xBB\xBF" + xml, utf16, replaced(xml, "m:", "ns2:"),
                                  replaced(xml, "x=\"2\"", "x=' +2,0e+000 '")})
    EXPECT_EQ(fingerprint(open(text)), expected);
  EXPECT_EQ(fingerprint(load("a.3mf", archive_bytes({{"/3D\\3dmodel.model", xml}}))), expected);
}

TEST_F(ThreeMf, PartsHaveTheirOwnIdsAndRepeatsShareAMesh) {
  const Model model =
      open(model_xml(R"(<object id="1"><components><component p:path="/3D/a.model" objectid="1"/>
      <component p:path="/3D/b.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 10 0 0"/></components></object>)",
                     "<item objectid='1'/><item p:path='/3D/a.model' objectid='1'/>"),
           {{"3D/a.model", model_xml(palette + mesh_object(1, "pid='5' pindex='0'"), "")},
            {"3D/b.model", model_xml(mesh_object(1, "", {"", ""}), "")}});
  ASSERT_EQ(model.objects.size(), 3);
  EXPECT_EQ(model.objects[0].mesh, model.objects[2].mesh);
  EXPECT_TRUE(is_near(facing_area(model), {0, 0, 12}));
  EXPECT_EQ(world_box(model).high.x, 12);
  EXPECT_EQ(color_at(model, 0), vec3(1, 0, 0));
}

TEST_F(ThreeMf, ColoursOfObjectsTrianglesAndCorners) {
  const Model model =
      open(model_xml(palette + bases +
                     mesh_object(1, "pid='5' pindex='1'",
                                 {"", "p1='0'", "pid='6' p1='1'", "pid='5' p1='0' p2='1' p3='2'"})));
  EXPECT_EQ(color_at(model, 0), vec3(0, 1, 0));
  EXPECT_EQ(color_at(model, 1), vec3(1, 0, 0));
  EXPECT_EQ(material_at(model, 1).alpha, 1);
  EXPECT_EQ(material_at(model, 2).name, "PETG");
  EXPECT_NEAR(material_at(model, 2).alpha, 0.5, 0.01);
  EXPECT_EQ(color_at(model, 3, 1), vec3(0, 1, 0));
  EXPECT_TRUE(is_near(color_at(model, 3, 2), {0, 0, 0.21586}));
}

TEST_F(ThreeMf, ComponentsTakeTheColourAndNameOfTheirObject) {
  const Model model = open(model_xml(palette + mesh_object(2) +
                                     "<object id='1' name='bolt' pid='5' pindex='1'><components>"
                                     "<component objectid='2'/></components></object>"));
  EXPECT_EQ(color_at(model, 0), vec3(0, 1, 0));
  EXPECT_EQ(model.objects[0].name, "bolt");
}

TEST_F(ThreeMf, AScansColoursMakeOneMaterial) {
  std::string colors;
  std::vector<std::string> triangles;
  for (int i = 0; i < 256; ++i) {
    colors += fmt::format("<m:color color='#{:02X}0000'/>", i);
    triangles.push_back(fmt::format("pid='5' p1='{}'", i));
  }
  const Model model =
      open(model_xml("<m:colorgroup id='5'>" + colors + "</m:colorgroup>" + mesh_object(1, "", triangles)));
  EXPECT_EQ(model.materials.size(), 1);
  EXPECT_TRUE(is_near(color_at(model, 128), {0.21586, 0, 0}));
}

TEST_F(ThreeMf, Textures) {
  const std::string xml = model_xml(texture_group + mesh_object(1, "", {"pid='4' p1='0' p2='1' p3='0'"}));
  const Model model = open(xml, {texture_part({255, 0, 0, 255})});
  const TextureMap& map = material_at(model, 0).map(MapSlot::base_color);
  EXPECT_EQ(first_texel(map), u8vec4(255, 0, 0, 255));
  EXPECT_TRUE(map.wrap_u == Wrap::mirror && map.wrap_v == Wrap::clamp && map.nearest);
  EXPECT_EQ(color_at(model, 0), vec3(1));
  EXPECT_THAT(model.objects[0].mesh->uvs[0], ElementsAre(vec2(0.25, 1), vec2(1, 0.25), vec2(0.25, 1)));
  EXPECT_THAT(open(xml).warnings, ElementsAre(HasSubstr("A.png\" is missing")));
}

TEST_F(ThreeMf, LayersAndComposites) {
  const auto layered = [&](const std::string& attributes, const std::string& indices, u8vec4 texel) {
    const Model model = open(model_xml(palette + bases + texture_group + "<m:multiproperties id='7' " +
                                       attributes + "><m:multi pindices='" + indices +
                                       "'/></m:multiproperties>" + mesh_object(1, "", {"pid='7' p1='0'"})),
                             {texture_part(texel)});
    EXPECT_THAT(model.warnings, IsEmpty());
    const TextureMap& map = material_at(model, 0).map(MapSlot::base_color);
    return color_at(model, 0) * (map.image ? vec3(first_texel(map)) / 255.0f : vec3(1));
  };
  EXPECT_TRUE(is_near(layered("pids='6 5'", "0 0", {}), {0, 0, 1}));
  EXPECT_TRUE(is_near(layered("pids='6 5'", "0 1", {}), {0, 1, 0}));
  EXPECT_TRUE(is_near(layered("pids='6 4'", "0", {255, 0, 0, 255}), {1, 0, 0}));
  EXPECT_TRUE(is_near(layered("pids='6 4'", "0", {255, 0, 0, 0}), {0, 0, 1}));
  EXPECT_TRUE(is_near(layered("pids='6 4'", "0", {255, 0, 0, 128}), dvec3(188, 0, 187) / 255.0));
  EXPECT_TRUE(is_near(layered("pids='5 4' blendmethods='multiply'", "1", {255, 255, 0, 255}), {0, 1, 0}));
  const Model mixed = open(model_xml(bases + R"(<m:compositematerials id="7" matid="6" matindices="0 1">
      <m:composite values="0.1 0.3"/></m:compositematerials>)" +
                                     mesh_object(1, "pid='7' pindex='0'")));
  EXPECT_TRUE(is_near(color_at(mixed, 0), {0.75, 0, 0.25}));
}

TEST_F(ThreeMf, DisplayProperties) {
  const auto displayed = [&](const std::string& kind, const std::string& attributes) {
    return material_at(
        open(model_xml(fmt::format("<m:{0}displayproperties id='9'><m:{0} {1}/></m:{0}displayproperties>",
                                   kind, attributes) +
                       replaced(bases, "id=\"6\"", "id='6' displaypropertiesid='9'") +
                       mesh_object(1, "pid='6' pindex='0'"))),
        0);
  };
  const Material metal = displayed("pbmetallic", "metallicness='1' roughness='0.25'");
  EXPECT_TRUE(metal.metallic == 1 && metal.roughness == 0.25 && metal.base_color == vec3(0, 0, 1));
  EXPECT_EQ(displayed("pbspecular", "glossiness='0.75'").roughness, 0.25);
  const Material glass = displayed("translucent", "attenuation='0 1000 0' refractiveindex='1.4 1.4 1.4'");
  EXPECT_EQ(glass.transmission, 1);
  EXPECT_FLOAT_EQ(glass.ior, 1.4f);
  EXPECT_TRUE(is_near(glass.attenuation_color, {1, std::exp(-1), 1}));

  const Model textured =
      open(model_xml(
               "<m:pbmetallictexturedisplayproperties id='9' metallictextureid='3' roughnesstextureid='3'/>" +
               replaced(texture_group, "texid", "displaypropertiesid='9' texid") +
               mesh_object(1, "", {"pid='4' p1='0'"})),
           {texture_part({10, 200, 0, 255})});
  EXPECT_EQ(first_texel(material_at(textured, 0).map(MapSlot::roughness)).y, 10);
  EXPECT_EQ(first_texel(material_at(textured, 0).map(MapSlot::metallic)).z, 200);
}

TEST_F(ThreeMf, BambuVolumesAndFilaments) {
  std::string components, meshes;
  for (int id = 1; id <= 5; ++id) {
    components += fmt::format("<component p:path='/3D/Objects/object_1.model' objectid='{}'/>", id);
    meshes += mesh_object(id);
  }
  const Model model = open(
      model_xml("<object id='6'><components>" + components + "</components></object>",
                "<item objectid='6'/>"),
      {{"3D/Objects/object_1.model", model_xml(meshes, "")},
       {"Metadata/project_settings.config", R"({"filament_colour": ["#FF0000", "#00FF00", "#0000FFFF"]})"},
       {"Metadata/model_settings.config", R"(<config><object id="6"><metadata key="extruder" value="2"/>
         <part id="1" subtype="normal_part"><metadata key="name" value="body"/></part>
         <part id="2" subtype="normal_part"><metadata key="extruder" value="3"/></part>
         <part id="3" subtype="negative_part"/><part id="4" subtype="modifier_part"/>
         <part id="5" subtype="support_blocker"/></object><plate><metadata key="name" value="x"/></plate></config>)"}});
  ASSERT_EQ(model.objects.size(), 2);
  EXPECT_EQ(model.objects[0].name, "body");
  EXPECT_EQ(color_at(model, 0, 0, 0), vec3(0, 1, 0));
  EXPECT_EQ(color_at(model, 0, 0, 1), vec3(0, 0, 1));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("negative volumes")));
}

TEST_F(ThreeMf, PrusaVolumesAndPainting) {
  const Model model =
      open(model_xml(mesh_object(1, "", {"", "slic3rpe:mmu_segmentation='0C81'", "", ""})),
           {{"Metadata/Slic3r_PE.config",
             "; extruder_colour = \"\";#00FF00;#0000FF\r\n; filament_colour = #FF0000;#FF0000;#FF0000\r\n"},
            {"Metadata/Slic3r_PE_model.config", R"(<config><object id="1"><volume firstid="0" lastid="1"/>
         <volume firstid="2" lastid="2"><metadata type="volume" key="volume_type" value="SupportEnforcer"/></volume>
         <volume firstid="3" lastid="3"><metadata type="volume" key="extruder" value="2"/></volume></object></config>)"}});
  ASSERT_EQ(model.objects.size(), 2);
  EXPECT_TRUE(is_near(facing_area(model), {0, 0, 9}));
  EXPECT_THAT(
      (std::array{color_at(model, 0), color_at(model, 1), color_at(model, 2), color_at(model, 0, 0, 1)}),
      ElementsAre(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3(0, 1, 0)));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(ThreeMfPainting, PiecesComeInTheSlicersOrder) {
  const auto filament_near = [](std::string_view code, int corner) {
    for (const threemf::PaintedPiece& piece : threemf::decode_painting(code))
      for (const dvec3& point : piece.corners)
        if (point[corner] == 1) return int(piece.filament);
    return -1;
  };
  // Read backwards: three split sides, then the middle piece, and those at the third, second and first
  // corner.
  EXPECT_THAT(
      (std::array{filament_near("482FC03", 0), filament_near("482FC03", 1), filament_near("482FC03", 2)}),
      ElementsAre(1, 2, 20));
  // Two split sides that meet at the second corner.
  EXPECT_EQ(filament_near("8446", 1), 2);
  EXPECT_THAT(threemf::decode_painting("43"), IsEmpty());
  EXPECT_THAT(threemf::decode_painting(std::string(100'000, '1')), IsEmpty());
}

TEST_F(ThreeMf, CurasModifiersAreLeftOut) {
  const std::string blocker = replaced(
      mesh_object(2), "<mesh>",
      "<metadatagroup><metadata name='cura:anti_overhang_mesh'>True</metadata></metadatagroup><mesh>");
  EXPECT_EQ(
      open(model_xml(mesh_object(1) + blocker, "<item objectid='1'/><item objectid='2'/>")).objects.size(),
      1);
}

TEST_F(ThreeMf, WhatIsNotReadGetsOneWarning) {
  const std::string lattice = replaced(mesh_object(1, "pid='77'"), "</mesh>", "<b:beamlattice/></mesh>");
  const Model model = open(
      model_xml("<s:slicestack id='8'><s:slice><s:vertices><s:vertex x='1' y='1'/></s:vertices></s:slice>"
                "</s:slicestack>" +
                lattice + replaced(lattice, "id=\"1\"", "id='2'")),
      {{"Metadata/custom_gcode_per_layer.xml", "<a><plate><layer type='2'/><layer type='2'/></plate></a>"}});
  EXPECT_THAT(model.warnings,
              UnorderedElementsAre(HasSubstr("beam lattices"), HasSubstr("slices"), HasSubstr("at a height"),
                                   HasSubstr("what the file lacks")));
}

TEST_F(ThreeMf, Faults) {
  const std::string xml = model_xml(mesh_object(1));
  const auto group = [](int id, int inner, int count) {
    std::string text = fmt::format("<object id='{}'><components>", id);
    for (int i = 0; i < count; ++i) text += fmt::format("<component objectid='{}'/>", inner);
    return text + "</components></object>";
  };
  std::string deep, wide;
  for (int id = 1; id < 2000; ++id) deep += group(id, id + 1, 1);
  for (int id = 1; id < 60; ++id) wide += group(id, id + 1, 2);
  EXPECT_THAT(refusal(replaced(xml, "v3=\"2\"", "v3='3'")),
              HasSubstr("a.3mf: 3D/Main.model:3: vertex index 3 is out"));
  EXPECT_THAT(refusal(replaced(xml, "x=\"2\"", "x='two'")), HasSubstr("\"two\" is not a number"));
  EXPECT_THAT(refusal(xml.substr(0, 200)), HasSubstr("cut off"));
  EXPECT_THAT(refusal(replaced(xml, "<model", "<!DOCTYPE a [<!ENTITY b 'c'>]><model")), HasSubstr("DOCTYPE"));
  EXPECT_THAT(refusal(replaced(xml, "<item", "<item p:path='/b.model'")),
              HasSubstr("\"/b.model\" is missing"));
  EXPECT_THAT(refusal(model_xml(group(1, 1, 1))), HasSubstr("form a loop"));
  EXPECT_THAT(refusal(model_xml(deep)), HasSubstr("more than 1024 deep"));
  EXPECT_THAT(refusal(model_xml(wide + mesh_object(60))), HasSubstr("more than 8388608 objects"));
  EXPECT_THAT(failure("a.3mf", package_bytes(model_xml("", ""), {{"Metadata/plate_1.gcode", "G28"}})),
              HasSubstr("only G-code"));
  const std::string whole = package_bytes(xml, {}, "compression=store");
  EXPECT_THAT(failure("a.3mf", replaced(whole, "z=\"3\"", "z=\"4\"")), HasSubstr("damaged"));
  for (size_t size = 1; size < whole.size(); size += 37)
    EXPECT_THAT(failure("a.3mf", whole.substr(0, size)), HasSubstr("cut off")) << size;
}

}  // namespace
}  // namespace raykiln
