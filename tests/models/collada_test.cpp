#include <glm/trigonometric.hpp>
#include <numbers>

#include "models/model_checks.h"

namespace raykiln {
namespace {

std::string dae_source(std::string_view id, std::string_view values, int stride = 1,
                       std::string_view kind = "float") {
  return fmt::format(R"(<source id="{0}"><{3}_array id="{0}-array">{1}</{3}_array>
      <technique_common><accessor source="#{0}-array" stride="{2}"/></technique_common></source>)",
                     id, values, stride, kind);
}

/// Starts as one node of one triangle: (0, 0, 0), (1, 0, 0), (0, 1, 0).
class Collada : public ModelTest {
 protected:
  std::string text() const {
    return fmt::format(R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>{}</asset>
<library_effects><effect id="effect"><profile_COMMON><technique sid="common">{}</technique></profile_COMMON></effect>
</library_effects>
<library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
<library_geometries><geometry id="mesh"><mesh>{}
  <vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>{}
</mesh></geometry></library_geometries>{}
<library_visual_scenes><visual_scene id="scene"><node id="part">{}{}</node>{}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>)",
                       asset, shader, dae_source("points", points, 3),
                       replaced(faces, "@", R"( material="paint">
      <input semantic="VERTEX" source="#vertices"/><input semantic="TEXCOORD" source="#points"/>)"),
                       libraries, transforms, contents, nodes);
  }
  Model model() const { return load("model.dae", text()); }
  WorldBox box_at(double time) const { return world_box(load_at(time, "model.dae", text())); }

  /// From the first half of the values to the second, in a second.
  void animate(std::string_view target, std::string_view values, int stride = 1) {
    libraries += fmt::format(R"(<library_animations><animation>{}{}<sampler id="keys">
        <input semantic="INPUT" source="#times"/><input semantic="OUTPUT" source="#values"/></sampler>
        <channel source="#keys" target="{}"/></animation></library_animations>)",
                             dae_source("times", "0 1"), dae_source("values", values, stride), target);
  }

  std::string asset, libraries, transforms, nodes;
  std::string shader = "<lambert><diffuse><color>0.8 0.2 0.1 1</color></diffuse></lambert>";
  std::string points = "0 0 0 1 0 0 0 1 0", faces = "<triangles@<p>0 1 2</p></triangles>";
  std::string contents = R"(<instance_geometry url="#mesh"/>)";
};

TEST_F(Collada, TakesNumbersWithAnyWhiteSpaceOrDecimalCommas) {
  const Model clean = model();
  EXPECT_TRUE(is_sound(clean));
  EXPECT_TRUE(is_near(clean.materials.at(0).base_color, {0.8, 0.2, 0.1}));
  EXPECT_THAT(clean.warnings, IsEmpty());
  for (const char* color : {"\r\n\t 0.8  0.2\t0.1\n1 \n", "0,8 0,2 0,1 1", "+8e-1 .2 <!-- blue --> 0.1"})
    EXPECT_EQ(fingerprint(load("other.dae", replaced(text(), "0.8 0.2 0.1 1", color))), fingerprint(clean))
        << color;
}

TEST_F(Collada, NamesWhatIsWrongAndWhere) {
  const std::string whole = text();
  for (size_t size = 1; size < whole.size(); size += 7)
    ASSERT_THAT(failure("cut.dae", whole.substr(0, size)), HasSubstr("cut.dae")) << size;
  EXPECT_THAT(failure("a.dae", replaced(whole, "0 1 2", "0 1 3")),
              AllOf(HasSubstr("a.dae:10"), HasSubstr("out of range")));
  EXPECT_THAT(failure("a.dae", replaced(whole, "0.8", "red")), HasSubstr("\"red\" is no number"));
  contents += R"(<instance_node url="#part"/>)";
  EXPECT_THAT(failure("a.dae", text()), HasSubstr("loop"));
}

TEST_F(Collada, RefusesInstancesThatMultiplyWithoutBound) {
  nodes = R"(<node id="level0"><instance_node url="#part"/></node>)";
  for (int level = 1; level < 40; ++level)
    nodes += fmt::format(
        R"(<node id="level{0}"><instance_node url="#level{1}"/><instance_node url="#level{1}"/></node>)",
        level, level - 1);
  EXPECT_THAT(failure("a.dae", text()), HasSubstr("the limit for its size"));
}

TEST_F(Collada, AppliesTransformsInOrderThenTheUnitAndUpAxis) {
  asset = R"(<unit meter="0.5"/><up_axis>Z_UP</up_axis>)";
  transforms = "<translate>0 0 6</translate><rotate>0 0 1 90</rotate><scale>4 1 1</scale>";
  EXPECT_TRUE(is_near(world_triangles(model()).at(0)[1], {0, 3, -2}));
}

TEST_F(Collada, ReadsEveryKindOfPolygon) {
  points = "0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 2 1 0 2 2 0 1 2 0";
  for (const auto& [list, area] : {std::pair{"<polylist@<vcount>4</vcount><p>0 1 2 3</p></polylist>", 16},
                                   {"<trifans@<p>0 1 2 3</p></trifans>", 16},
                                   {"<tristrips@<p>0 1 3 2</p></tristrips>", 16},
                                   {"<polygons@<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>", 15}}) {
    faces = list;
    EXPECT_TRUE(is_near(facing_area(model()), {0, 0, area})) << list;
    EXPECT_NEAR(surface_area(model()), area, 1e-5) << list;
  }
}

TEST_F(Collada, HidesWhatItsExporterMarks) {
  nodes = R"(<node><translate>9 0 0</translate><instance_node url="#part"/>
      <extra><technique profile="FCOLLADA"><visibility>0</visibility></technique></extra></node>)";
  EXPECT_EQ(model().objects.size(), 2);
  EXPECT_TRUE(is_near(box_at(0).high, {1, 1, 0}));
}

TEST_F(Collada, PosesAndPlaysASkin) {
  libraries = fmt::format(R"(<library_controllers><controller id="skin"><skin source="#mesh">
      <bind_shape_matrix>2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>{}{}{}
      <joints><input semantic="JOINT" source="#joints"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
      <vertex_weights><input semantic="JOINT" source="#joints"/><input semantic="WEIGHT" source="#weights" offset="1"/>
      <vcount>1 1 1</vcount><v>-1 0 -1 0 0 0</v></vertex_weights></skin></controller></library_controllers>)",
                          dae_source("joints", "bone", 1, "Name"), dae_source("weights", "1"),
                          dae_source("binds", "1 0 0 0 0 1 0 -1 0 0 1 0 0 0 0 1", 16));
  contents = R"(<instance_controller url="#skin"><skeleton>#arm</skeleton></instance_controller>)";
  nodes = R"(<node id="arm" sid="bone" type="JOINT"><translate sid="at">0 1 3</translate></node>)";
  EXPECT_TRUE(is_near(box_at(0).low, {0, 0, 0}));
  EXPECT_TRUE(is_near(box_at(0).high, {2, 1, 3}));
  animate("arm/at.Y", "1 5");
  EXPECT_TRUE(is_near(box_at(0.5).high, {2, 3, 3}));

  // Only in Blender's files does the place of a skin's node count.
  transforms = "<translate>5 0 0</translate>";
  EXPECT_TRUE(is_near(box_at(0).low, {0, 0, 0}));
  asset = "<contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>";
  EXPECT_TRUE(is_near(box_at(0).low, {5, 0, 0}));
  EXPECT_TRUE(is_near(box_at(0).high, {7, 1, 3}));
}

TEST_F(Collada, PosesAndPlaysAMorph) {
  libraries = fmt::format(R"(<library_geometries><geometry id="raised"><mesh>{}
      <vertices><input semantic="POSITION" source="#high"/></vertices></mesh></geometry></library_geometries>
      <library_controllers><controller id="morph"><morph source="#mesh">{}{}<targets>
      <input semantic="MORPH_TARGET" source="#targets"/><input semantic="MORPH_WEIGHT" source="#weights"/>
      </targets></morph></controller></library_controllers>)",
                          dae_source("high", "0 0 0 1 0 8 0 1 0", 3),
                          dae_source("targets", "raised", 1, "IDREF"), dae_source("weights", "0.25"));
  contents = R"(<instance_controller url="#morph"/>)";
  EXPECT_TRUE(is_near(box_at(0).high, {1, 1, 2}));
  animate("weights(0)", "0 1");
  EXPECT_TRUE(is_near(box_at(0.75).high, {1, 1, 6}));
}

TEST_F(Collada, TurnsBetweenMatricesWithoutShrinking) {
  transforms = R"(<matrix sid="transform">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>)";
  animate("part/transform", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1", 16);
  EXPECT_TRUE(is_near(box_at(0.5).size(), {std::sqrt(2), std::sqrt(0.5), 0}));
}

TEST_F(Collada, ReadsCamerasAndLights) {
  libraries = R"(<library_cameras><camera id="eye"><optics><technique_common><perspective>
      <xfov>90</xfov><aspect_ratio>2</aspect_ratio></perspective></technique_common></optics></camera></library_cameras>
      <library_lights><light id="lamp"><technique_common><point><color>100 50 0</color></point></technique_common></light>
      </library_lights>)";
  nodes =
      R"(<node><lookat>5 0 0 0 0 0 0 1 0</lookat><instance_camera url="#eye"/><instance_light url="#lamp"/></node>)";
  asset = "<contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>";
  const Model read = model();
  EXPECT_TRUE(is_near(camera_axes(read.cameras.at(0)).forward, {-1, 0, 0}));
  EXPECT_NEAR(read.cameras[0].fov, 2 * glm::degrees(std::atan(0.5)), 1e-4);
  const Light& light = read.lights.at(0);
  EXPECT_TRUE(is_near(light.position, {5, 0, 0}));
  EXPECT_TRUE(is_near(light.color * light.intensity, dvec3(25, 12.5, 0) / std::numbers::pi));
}

TEST_F(Collada, TakesOpacityEitherWayRoundAndFromTheColourMap) {
  for (const auto& [mode, alpha] : {std::pair{"A_ONE", 0.25}, {"RGB_ZERO", 0.75}}) {
    shader = fmt::format(R"(<phong><transparent opaque="{}"><color>1 1 1 1</color></transparent>
        <transparency><float>0.25</float></transparency></phong>)",
                         mode);
    EXPECT_NEAR(model().materials.at(0).alpha, alpha, 1e-5) << mode;
  }
  folder.write("a leaf.png", png_bytes(ByteImage({1, 1}, {0, 255, 0, 40})));
  libraries =
      R"(<library_images><image id="leaf"><init_from>a%20leaf.png</init_from></image></library_images>)";
  shader = R"(<lambert><diffuse><texture texture="leaf" texcoord="uv"/></diffuse></lambert>)";
  const Material material = model().materials.at(0);
  EXPECT_NE(material.alpha_mode, AlphaMode::opaque);
  EXPECT_EQ(first_texel(material.map(MapSlot::alpha)).a, 40);
}

TEST_F(Collada, WarnsOfWhatItDoesNotRead) {
  contents += R"(<instance_geometry url="other.dae#mesh"/>)";
  faces += "<lines@<p>0 1</p></lines>";
  animate("effect/common/shininess", "1 50");
  EXPECT_THAT(model().warnings, testing::UnorderedElementsAre(HasSubstr("other.dae"), HasSubstr("lines"),
                                                              HasSubstr("shininess")));
}

}  // namespace
}  // namespace raykiln
