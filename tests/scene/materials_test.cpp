// Presets, maps and decals in the scene file.
#include "core/resources.h"
#include "document/settings.h"
#include "io/png_encoder.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "scene/presets.h"
#include "scene/transforms.h"
#include "scene_fixture.h"
#include "support/archive_bytes.h"

namespace raykiln {
namespace {

class Materials : public SceneFixture {
 protected:
  Materials() {
    picture("red.png", {255, 0, 0, 255});
    folder.write("card.mtl", "newmtl print\nKd 0.5 0.5 0.5\nmap_Kd red.png\n");
    folder.write(
        "card.obj",
        "mtllib card.mtl\nusemtl print\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
  }

  Path picture(const std::string& name, u8vec4 color, ivec2 size = ivec2(2)) const {
    return folder.write(name, encode_png_file(ByteImage(size, color), true, {}));
  }
  static u8vec4 texel(const Material& material, MapSlot slot) {
    return material.map(slot).image->bytes().pixels[0];
  }
  Material paint(const std::string& keys, const Words& sets = {}) const {
    return load(cube + "[material.paint]\n" + keys, sets).materials[0];
  }
  Material print(const std::string& keys) const {
    return load("[[model]]\nfile = 'card.obj'\n[material.print]\n" + keys).materials[0];
  }
};

TEST_F(Materials, APresetReplacesAllAndOtherKeysChangeIt) {
  const Material gold = print("roughness = 0.4\npreset = 'Gold'");
  EXPECT_EQ(gold.metallic, 1);
  EXPECT_EQ(gold.roughness, 0.4f);
  EXPECT_FALSE(gold.map(MapSlot::base_color).image);
  EXPECT_EQ(paint("preset = 'car paint'").clearcoat, 1);
  EXPECT_THAT(refusal("material.a.preset = 'golt'"), HasSubstr("did you mean \"gold\"?"));
}

TEST_F(Materials, PresetsSuitAModelOfAnySize) {
  const Scene scene = load(cube + "scale = 1000\n[material.paint]\npreset = 'whisky'");
  EXPECT_FLOAT_EQ(scene.materials[0].attenuation_distance,
                  1000 * paint("preset = 'whisky'").attenuation_distance);
  EXPECT_EQ(paint("preset = 'whisky'\nattenuation_distance = 7").attenuation_distance, 7);
  EXPECT_EQ(paint("preset = 'oak'").map(MapSlot::base_color).box_size, 2);
}

TEST_F(Materials, EveryPresetAndStudioHasItsThumbnailAndItsLineInTheManual) {
  EXPECT_GE(presets().size(), 30);
  const std::string manual = read_file(data_folder() / "docs/materials.md");
  const Path thumbnails = data_folder() / "assets/thumbnails";
  for (const Preset& preset : presets()) {
    EXPECT_THAT(manual, HasSubstr(fmt::format("`{}`", preset.name)));
    EXPECT_TRUE(exists(thumbnails / fmt::format("presets/{}.jpg", preset.name))) << preset.name;
  }
  for (const std::string_view name : find_setting(SectionKind::environment, "studio")->form.choices)
    EXPECT_TRUE(exists(thumbnails / fmt::format("studios/{}.jpg", name))) << name;
  for (const auto& scene : fs::directory_iterator(data_folder() / "scenes"))
    EXPECT_TRUE(exists(thumbnails / "scenes" / scene.path().filename().replace_extension(".jpg")))
        << scene.path();
}

TEST_F(Materials, OneObjectTakesACopyOfAModelsMaterial) {
  const Scene scene =
      load(cube + "object.door.materials.paint = 'own'\n[material.own]\nfrom = 'paint'\nmetallic = 1");
  const Material &body = scene.materials[scene.objects[0].materials[0]],
                 &door = scene.materials[scene.objects[1].materials[0]];
  EXPECT_EQ(body.metallic, 0);
  EXPECT_EQ(door.metallic, 1);
  EXPECT_EQ(door.base_color, body.base_color);
  EXPECT_THAT(scene.warnings, testing::IsEmpty());
  EXPECT_EQ(load(cube, {"material.b.preset=gold", "model.cube.materials.paint=b"}).materials[0].name, "b");
}

TEST_F(Materials, ANewMapShowsAsItIsAndFindsItsProjection) {
  const Material boxed = paint("base_color_map = 'red.png'");
  EXPECT_EQ(boxed.base_color, vec3(1));
  EXPECT_EQ(boxed.map(MapSlot::base_color).box_size, 2);
  EXPECT_EQ(paint("base_color_map = 'red.png'\nbase_color = 0.5").base_color, vec3(0.5f));
  EXPECT_EQ(print("roughness_map = 'red.png'").map(MapSlot::roughness).box_size, 0);
  EXPECT_EQ(print("normal_map = { file = 'red.png', projection = 'box', size = 0.5 }")
                .map(MapSlot::normal)
                .box_size,
            0.5f);
  EXPECT_TRUE(print("bump_map = 'red.png'").derives_tangents);
  EXPECT_EQ(texel(print("bump_map = 'red.png'"), MapSlot::normal), u8vec4(128, 128, 255, 255));

  picture("grey.png", {99, 99, 99, 255});
  const Material cut = print("alpha_map = 'grey.png'\nemission_map = 'red.png'");
  EXPECT_EQ(texel(cut, MapSlot::alpha).a, 99);
  EXPECT_EQ(cut.alpha_mode, AlphaMode::blend);
  EXPECT_EQ(cut.emission, vec3(1));
}

TEST_F(Materials, AModelsMapIsReplacedRemovedScaledAndTurned) {
  picture("blue.png", {0, 0, 255, 255});
  EXPECT_EQ(texel(print("base_color_map = 'blue.png'"), MapSlot::base_color).b, 255);
  EXPECT_FALSE(print("base_color_map = ''").map(MapSlot::base_color).image);
  const TextureMap turned =
      print("base_color_map = { scale = 4, rotation = 90, offset = [0.25, 0], wrap = 'clamp' }")
          .map(MapSlot::base_color);
  // The picture's right edge comes to the top.
  const vec3 top(0.5f, 0, 1);
  EXPECT_NEAR(dot(turned.u_row, top), 4.25, 1e-5);
  EXPECT_NEAR(dot(turned.v_row, top), 2, 1e-5);
  EXPECT_EQ(turned.wrap_v, Wrap::clamp);
}

TEST_F(Materials, OptionsReachAMapsKeysAndMistakesAreNamed) {
  const std::string file = (folder / "red.png").string();
  const Material material =
      paint("", {"material.paint.normal_map=" + file, "material.paint.normal_map.size=3"});
  EXPECT_EQ(material.map(MapSlot::normal).box_size, 3);
  EXPECT_FALSE(paint("normal_map = 'red.png'", {"material.paint.normal_map="}).map(MapSlot::normal).image);
  EXPECT_EQ(load(cube, {"material.a.b.preset=oak", "model.cube.material=a.b", "material.a.b.maps.size=5"})
                .materials[0]
                .map(MapSlot::base_color)
                .box_size,
            5);
  EXPECT_THAT(refusal(cube + "[material.paint]\nnormal_map = 'none.png'"),
              AllOf(HasSubstr("scene.toml:4"), HasSubstr("none.png")));
  EXPECT_THAT(refusal("material.a.normal_mpa = 'x'"), HasSubstr("did you mean \"normal_map\"?"));
  EXPECT_THAT(refusal("material.a.normal_map.scal = 2"), HasSubstr("did you mean \"scale\"?"));
  EXPECT_THAT(refusal(cube, {"material.paint.normal_map.scale=2"}), HasSubstr("no such map"));
}

TEST_F(Materials, SetsAreMatchedByTheNamesThatLibrariesGive) {
  const auto keys_of = [](const std::vector<Path>& files) {
    Words found;
    for (const MapFile& map : match_map_files(files))
      found.push_back(fmt::format("{}={}{}", map.key, map.file.string(), map.is_inverted ? "!" : ""));
    return found;
  };
  EXPECT_THAT(
      keys_of({"Metal049A.png", "Metal049A_1K-JPG_Color.jpg", "Metal049A_1K-JPG_NormalDX.jpg",
               "Metal049A_1K-JPG_NormalGL.jpg", "Metal049A_1K-JPG_Displacement.jpg",
               "Metal049A_1K-JPG_Metalness.jpg", "Metal049A_1K-JPG_AmbientOcclusion.jpg",
               "Metal049A_1K-JPG.usdc"}),
      ElementsAre("base_color_map=Metal049A_1K-JPG_Color.jpg", "metallic_map=Metal049A_1K-JPG_Metalness.jpg",
                  "normal_map=Metal049A_1K-JPG_NormalGL.jpg"));
  EXPECT_THAT(keys_of({"rusty_metal.png", "rusty_metal_diff_2k.jpg", "rusty_metal_nor_dx_2k.exr",
                       "rusty_metal_arm_2k.jpg", "rusty_metal_rough_2k.jpg"}),
              ElementsAre("base_color_map=rusty_metal_diff_2k.jpg", "metallic_map=rusty_metal_arm_2k.jpg",
                          "normal_map=rusty_metal_nor_dx_2k.exr!", "roughness_map=rusty_metal_rough_2k.jpg"));
  EXPECT_THAT(
      keys_of({"Tiles_COL_VAR1_3K.JPG", "Tiles_GLOSS_3K.jpg", "Tiles_DISP16_3K.tif", "._Tiles_NRM_3K.jpg"}),
      ElementsAre("base_color_map=Tiles_COL_VAR1_3K.JPG", "bump_map=Tiles_DISP16_3K.tif",
                  "roughness_map=Tiles_GLOSS_3K.jpg!"));
  EXPECT_THAT(keys_of({"basecolor.png", "DefaultMaterial_Emissive.png"}),
              ElementsAre("base_color_map=basecolor.png", "emission_map=DefaultMaterial_Emissive.png"));
}

TEST_F(Materials, ASetLoadsFromAFolderOrAnArchive) {
  const Path color = picture("Oak/textures/oak_color.png", {9, 8, 7, 255}),
             normal = picture("Oak/textures/oak_normal_dx.png", {128, 200, 250, 255});
  folder.write("oak.zip", archive_bytes({{"oak_color.png", read_file(color)},
                                         {"oak_normal_dx.png", read_file(normal)}}));
  for (const std::string place : {"Oak/", "Oak", "oak.zip"}) {
    const Material oak =
        paint(fmt::format("maps = {{ file = '{}', size = 0.5 }}\nroughness_map = 'red.png'", place));
    EXPECT_EQ(texel(oak, MapSlot::base_color).r, 9);
    EXPECT_EQ(texel(oak, MapSlot::normal), u8vec4(128, 55, 250, 255));
    EXPECT_EQ(oak.map(MapSlot::roughness).box_size, 0.5f);
  }
  EXPECT_THAT(files_of(describe_scene({scene_file("material.a.maps = 'Oak'")})), testing::Contains(normal));
  folder.write("Empty/readme.txt", "");
  EXPECT_THAT(refusal(cube + "[material.paint]\nmaps = 'Empty'"),
              HasSubstr("no picture in it is named as a map"));
}

TEST_F(Materials, ADecalKeepsItsPicturesShapeAndFollowsItsObject) {
  picture("logo.png", {255, 255, 255, 0}, {4, 2});
  const std::string decal = "[[decal]]\nimage = 'logo.png'\nposition = [0, 0, 1]\nsize = 0.4\n";
  const Decal loose = load(cube + decal).decals[0];
  EXPECT_TRUE(is_near(transform_point(loose.placement, dvec3(0)), {-0.2, 0.1, 1}));
  EXPECT_TRUE(is_near(transform_point(loose.placement, dvec3(1)), {0.2, -0.1, 0.8}));
  EXPECT_EQ(loose.image->bytes().pixels[0], u8vec4(0));
  EXPECT_TRUE(is_near(load(cube + "position = [5, 0, 0]\n" + decal + "model = 'cube'").decals[0].placement[3],
                      {4.8, 0.1, 1}));
  EXPECT_EQ(load(cube + decal + "model = 'cube'\nobject = 'door'").decals[0].object, 1);
  EXPECT_THAT(load(cube + decal, {"decal.logo.visible=false"}).decals, testing::IsEmpty());
  EXPECT_THAT(refusal(cube + "[[decal]]\nsize = 1"), HasSubstr("it needs an image"));
}

TEST_F(Materials, AllNewKeysAreSavedAndReadAgain) {
  const SceneDescription description = describe_scene({scene_file(R"(
environment.background = "red.png"
[[model]]
shape = "box"
materials = { "a b" = "c" }
[material.c]
preset = "oak"
base_color_map = ""
normal_map = { file = "red.png", scale = [1, 2] }
maps.size = 2
[[decal]]
image = "red.png"
[[light]]
name = "lamp"
ies = "a.ies"
)")});
  const std::string text = format_scene_file(description, folder.path());
  EXPECT_THAT(text, AllOf(HasSubstr("normal_map = { file = \"red.png\", scale = [1, 2] }"),
                          HasSubstr("background = \"red.png\"")));
  EXPECT_TRUE(parse_scene_file(text, folder / "scene.toml") == description) << text;
}

}  // namespace
}  // namespace raykiln
