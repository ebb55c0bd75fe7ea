#include <numbers>

#include "models/fbx_builder.h"

namespace raykiln {
namespace {

using Fbx = FbxTest;

TEST_F(Fbx, ReadsTextAndBothBinaryFormsAlike) {
  set(node, "Lcl Translation=1,2.5,3");
  add_map(add_material("SpecularColor=0.5,0.5,0.5"), "DiffuseColor", {200, 100, 0, 255});
  const Model text = load("a.fbx", bytes(FbxForm::text));
  EXPECT_TRUE(is_sound(text));
  EXPECT_EQ(text.objects.at(0).name, "part");
  EXPECT_TRUE(is_near(world_box(text).high, {2, 3.5, 3}));
  EXPECT_THAT(text.warnings, IsEmpty());
  for (const std::string& other : {bytes(FbxForm::binary), bytes(FbxForm::wide_binary),
                                   "\xEF\xBB\xBF" + replaced(bytes(FbxForm::text), "\n", "\r\n")})
    EXPECT_EQ(fingerprint(load("b.fbx", other)), fingerprint(text));
}

TEST_F(Fbx, RefusesEveryCutAndOldVersions) {
  for (const FbxForm form : {FbxForm::text, FbxForm::binary}) {
    const std::string whole = bytes(form);
    // A binary file is whole without its closing record.
    for (size_t size = 1; size + 14 < whole.size(); size += 7)
      ASSERT_THAT(failure("cut.fbx", whole.substr(0, size)), HasSubstr("cut.fbx")) << size;
  }
  const auto says_what_to_do = AllOf(HasSubstr("version 6.1"), HasSubstr("export it as FBX 2011"));
  EXPECT_THAT(failure("old.fbx", binary_fbx(bytes(FbxForm::text), 6100)), says_what_to_do);
  EXPECT_THAT(failure("old.fbx", replaced(bytes(FbxForm::text), "7.4.0", "6.1.0")), says_what_to_do);
  EXPECT_THAT(failure("bad.fbx", replaced(bytes(FbxForm::text), "0,1,-3", "0,1,-4")),
              HasSubstr("out of range"));
}

TEST_F(Fbx, RefusesNodesInALoop) {
  const int other = add("Model", "other", "Null");
  link(other, node);
  link(node, other);
  EXPECT_THAT(failure("loop.fbx", bytes()), HasSubstr("loop"));
}

TEST_F(Fbx, TurnsZUpCentimetresIntoYUpMetres) {
  settings = "UpAxis=2; FrontAxis=1; FrontAxisSign=-1; UnitScaleFactor=1";
  set(node, "Lcl Translation=0,0,300");
  EXPECT_TRUE(is_near(world_box(model()).low, {0, 3, -0.01}));
  EXPECT_TRUE(is_near(facing_area(model()) * 2e4, {0, 1, 0}));
}

TEST_F(Fbx, TurnsAboutPivotsInTheNodesOrder) {
  // Z first takes +X to +Y, and X then takes that to +Z.
  set(node, "Lcl Rotation=90,0,90; RotationOrder=5; RotationPivot=1,0,0");
  const Corners corners = world_triangles(model()).at(0);
  EXPECT_TRUE(is_near(corners[0], {1, 0, -1}));
  EXPECT_TRUE(is_near(corners[1], {1, 0, 0}));
}

TEST_F(Fbx, KeepsAGeometricTransformFromTheChildren) {
  set(node, "GeometricTranslation=0,0,5; GeometricScaling=2,2,2; Lcl Translation=1,0,0");
  const int child = add("Model", "child", "Mesh");
  link(child, node);
  link(mesh, child);
  const std::vector<Corners> triangles = world_triangles(model());
  EXPECT_TRUE(is_near(triangles.at(0)[1], {3, 0, 5}));
  EXPECT_TRUE(is_near(triangles.at(1)[1], {2, 0, 0}));
}

TEST_F(Fbx, InheritsScaleInEachOfThreeWays) {
  link(node, add("Model", "parent", "Null", "Lcl Scaling=2,3,1"));
  set(node, "Lcl Translation=1,0,0; Lcl Rotation=0,0,90");
  // The child's X points along the parent's Y.
  for (const auto& [type, length] : {std::pair{0, 2}, {1, 3}, {2, 1}}) {
    set(node, fmt::format("InheritType={}", type));
    EXPECT_TRUE(is_near(world_triangles(model()).at(0)[1], {2, length, 0})) << type;
  }
}

TEST_F(Fbx, HidesNodesWithTheirChildrenAndCoarserLevelsOfDetail) {
  const auto add_child = [&](const char* name, int parent) {
    const int child = add("Model", name, "Mesh", "Lcl Translation=9,0,0");
    link(mesh, child);
    link(child, parent);
  };
  add_child("below hidden", add("Model", "hidden", "Null", "Visibility=0"));
  const int levels = add("Model", "levels", "LodGroup");
  link(node, levels);
  add_child("coarse", levels);
  const Scene scene = scene_at();
  EXPECT_EQ(scene.objects.size(), 3);
  EXPECT_TRUE(is_near(world_box(scene).high, {1, 1, 0}));
}

TEST_F(Fbx, PosesASkinByItsJoints) {
  const int bone = add("Model", "bone", "LimbNode", "Lcl Translation=0,1,2");
  const int skin = add("Deformer", "", "Skin");
  // It was bound at (0, 1, 0).
  const int cluster = add("Deformer", "", "Cluster", "", R"(Indexes: *1 { a: 2 } Weights: *1 { a: 1 }
      Transform: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-1,0,1 })");
  link(skin, mesh);
  link(cluster, skin);
  link(bone, cluster);
  EXPECT_TRUE(is_near(world_box(scene_at()).low, {0, 0, 0}));
  EXPECT_TRUE(is_near(world_box(scene_at()).high, {1, 1, 2}));
  animate(bone, "Lcl Translation", 0, 6);
  EXPECT_TRUE(is_near(world_box(scene_at(0.5)).high, {3, 1, 2}));
}

TEST_F(Fbx, BlendsShapesThroughTheirInBetweens) {
  const int deformer = add("Deformer", "", "BlendShape");
  const int channel =
      add("Deformer", "", "BlendShapeChannel", "DeformPercent=25", "FullWeights: *2 { a: 50,100 }");
  for (const int height : {4, 6})
    link(add("Geometry", "", "Shape", "",
             fmt::format("Indexes: *1 {{ a: 1 }} Vertices: *3 {{ a: 0,0,{} }}", height)),
         channel);
  link(channel, deformer);
  link(deformer, mesh);
  EXPECT_NEAR(world_box(scene_at()).high.z, 2, 1e-5);
  animate(channel, "DeformPercent", 0, 100);
  EXPECT_NEAR(world_box(scene_at(0.75)).high.z, 5, 0.01);
  animate(mesh, "smile", 0, 100);
  EXPECT_THAT(model().warnings, IsEmpty());
}

TEST_F(Fbx, PlaysEulerAnglesPastHalfATurn) {
  animate(node, "Lcl Rotation", 0, 360);
  EXPECT_TRUE(is_near(world_box(scene_at(0.25)).high, {1, 0, 1}, 2e-3));
  EXPECT_TRUE(is_near(world_box(scene_at(0.5)).low, {0, -1, 0}, 2e-3));
}

TEST_F(Fbx, FollowsCubicKeys) {
  // Both slopes are 0, which gives 3t^2 - 2t^3.
  animate(node, "Lcl Translation", 0, 1,
          "KeyAttrFlags: *1 { a: 1032 } KeyAttrDataFloat: *4 { a: 0,0,0,0 } KeyAttrRefCount: *1 { a: 2 }");
  for (const FbxForm form : {FbxForm::text, FbxForm::binary})
    EXPECT_NEAR(world_box(scene_at(0.25, form)).low.x, 0.15625, 2e-3);
}

TEST_F(Fbx, HidesANodeFromItsKeyOn) {
  animate(node, "Visibility", 1, 0, "KeyAttrFlags: *1 { a: 2 } KeyAttrRefCount: *1 { a: 2 }");
  EXPECT_TRUE(is_near(world_box(scene_at(0.9)).high, {1, 1, 0}));
  const WorldBox hidden = world_box(scene_at(1.1));
  EXPECT_TRUE(hidden.empty() || hidden.size() == dvec3(0));
}

TEST_F(Fbx, AimsCamerasAlongXOrAtTheirTargets) {
  const int eye =
      add_attribute("Camera", "ApertureMode=3; FocalLength=25.4; FilmHeight=2", "Lcl Translation=0,0,4");
  EXPECT_TRUE(is_near(camera_axes(model().cameras.at(0)).forward, {1, 0, 0}));
  link(node, eye, "LookAtProperty");
  const Camera camera = model().cameras.at(0);
  EXPECT_TRUE(is_near(camera.position, {0, 0, 4}));
  EXPECT_TRUE(is_near(camera_axes(camera).forward, {0, 0, -1}));
  EXPECT_NEAR(camera.fov, 90, 1e-4);
}

TEST_F(Fbx, ReadsClassicLightsAndBlendersWatts) {
  add_attribute("Light", "LightType=1; Intensity=50; Color=1,0.5,0");
  add_attribute("Light", "LightType=2; Intensity=10000; InnerAngle=30; OuterAngle=60",
                "Lcl Translation=0,3,0");
  add_attribute("Light", "Intensity=100", "Visibility=0");
  const Light sun = model().lights.at(0);
  EXPECT_EQ(sun.type, LightType::sun);
  EXPECT_TRUE(is_near(sun.direction, {0, -1, 0}));
  EXPECT_TRUE(is_near(sun.color * sun.intensity, dvec3(0.5, 0.25, 0) * std::numbers::pi));

  creator = blender;
  ASSERT_EQ(model().lights.size(), 2);
  const Light spot = model().lights[1];
  EXPECT_TRUE(is_near(spot.position, {0, 3, 0}));
  EXPECT_TRUE(is_near({spot.intensity, spot.angle, spot.blend}, {25 / std::numbers::pi, 60, 0.5}));
}

TEST_F(Fbx, UnpacksBlendersPrincipledMaterial) {
  creator = blender;
  const int id = add_material(
      "DiffuseColor=0.8,0.2,0.1; ReflectionFactor=0.75; ShininessExponent=49; EmissiveColor=1,0.5,0;"
      "EmissiveFactor=4; TransparencyFactor=0.25");
  Material material = model().materials.at(0);
  EXPECT_TRUE(is_near(material.base_color, {0.8, 0.2, 0.1}));
  EXPECT_TRUE(is_near({material.metallic, material.roughness, material.alpha}, {0.75, 0.3, 0.75}));
  EXPECT_TRUE(is_near(material.emission, {4, 2, 0}));

  add_map(id, "ShininessExponent", {60, 60, 60, 255});
  add_map(id, "ReflectionFactor", {200, 200, 200, 255});
  material = model().materials.at(0);
  EXPECT_EQ(material.roughness * first_texel(material.map(MapSlot::roughness)).g, 60);
  EXPECT_EQ(material.metallic * first_texel(material.map(MapSlot::metallic)).b, 200);
}

TEST_F(Fbx, ReadsMayasStandardSurface) {
  add_material(
      "Maya|base=0.5; Maya|baseColor=1,0.5,0; Maya|metalness=0.25; Maya|specularRoughness=0.125; Maya|coat=1;"
      "Maya|emission=2; Maya|emissionColor=0,1,0",
      "unknown");
  const Model read = model();
  const Material& material = read.materials.at(0);
  EXPECT_TRUE(is_near(material.base_color, {0.5, 0.25, 0}));
  EXPECT_TRUE(is_near({material.metallic, material.roughness, material.clearcoat}, {0.25, 0.125, 1}));
  EXPECT_TRUE(is_near(material.emission, {0, 2, 0}));
  EXPECT_THAT(read.warnings, IsEmpty());
}

TEST_F(Fbx, UsesOnlyTheStingrayMapsThatAreSwitchedOn) {
  const int id =
      add_material("Maya|metallic=0.5; Maya|use_metallic_map=0; Maya|use_roughness_map=1", "unknown");
  add_map(id, "Maya|TEX_metallic_map", {9, 9, 9, 255});
  add_map(id, "Maya|TEX_roughness_map", {60, 60, 60, 255});
  const Material material = model().materials.at(0);
  EXPECT_EQ(material.metallic, 0.5f);
  EXPECT_FALSE(material.map(MapSlot::metallic).image);
  EXPECT_EQ(material.roughness * first_texel(material.map(MapSlot::roughness)).g, 60);
}

TEST_F(Fbx, ReadsMaxsPhysicalMaterialWithGlossiness) {
  add_map(add_material("3dsMax|Parameters|metalness=1; 3dsMax|Parameters|roughness=0.75;"
                       "3dsMax|Parameters|roughness_inv=1",
                       "unknown"),
          "3dsMax|Parameters|base_color_map", {10, 20, 30, 255});
  const Material material = model().materials.at(0);
  EXPECT_EQ(material.metallic, 1);
  EXPECT_EQ(material.roughness, 0.25f);
  EXPECT_EQ(material.base_color, vec3(1));
  EXPECT_EQ(first_texel(material.map(MapSlot::base_color)), u8vec4(10, 20, 30, 255));
}

TEST_F(Fbx, TakesAlphaFromTheColourMap) {
  add_map(add_material(""), "DiffuseColor", {255, 0, 0, 40});
  const Material material = model().materials.at(0);
  EXPECT_NE(material.alpha_mode, AlphaMode::opaque);
  EXPECT_EQ(first_texel(material.map(MapSlot::alpha)).a, 40);
}

TEST_F(Fbx, WarnsOnceOfEachKindThatItDoesNotRead) {
  for (int i = 0; i < 2; ++i) link(add("Geometry", "", "NurbsSurface"), node);
  add("Constraint", "aim", "Aim");
  add_map(add_material(""), "DisplacementColor", {0, 0, 0, 255});
  animate(add_attribute("Camera", "FieldOfView=40; FilmOffsetX=0.1"), "FocalLength", 20, 50);
  EXPECT_THAT(model().warnings,
              testing::UnorderedElementsAre(HasSubstr("NURBS"), HasSubstr("constraints"),
                                            HasSubstr("DisplacementColor"), HasSubstr("lens shift"),
                                            HasSubstr("FocalLength")));
}

}  // namespace
}  // namespace raykiln
