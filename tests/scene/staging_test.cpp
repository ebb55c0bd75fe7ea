// Shapes, split and smoothed models, lenses, lamps and backgrounds in the scene file.
#include "core/resources.h"
#include "document/names.h"
#include "io/display_encoding.h"
#include "io/ies_file.h"
#include "scene/transforms.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

class Staging : public SceneFixture {
 protected:
  Scene perfume(const std::string& keys) const {
    return load(fmt::format("[[model]]\nfile = '{}'\nup = 'z'\n{}",
                            (data_folder() / "assets/perfume.obj").string(), keys));
  }
};

double enclosed_volume(const Mesh& mesh) {
  double volume = 0;
  for (const uvec3 t : mesh.triangles)
    volume += dot(mesh.positions[t.x], cross(mesh.positions[t.y], mesh.positions[t.z])) / 6;
  return volume;
}

TEST_F(Staging, ShapesStandOnTheirOriginAndFaceOutwards) {
  const Scene scene =
      load("model = [{ shape = 'box' }, { shape = 'sphere' }, { shape = 'plane' }, { shape = 'backdrop' }]");
  EXPECT_NEAR(enclosed_volume(*scene.objects[0].mesh), 1, 1e-5);
  EXPECT_NEAR(enclosed_volume(*scene.objects[1].mesh), 0.5236, 0.002);
  for (const Object& object : scene.objects) {
    const Mesh& mesh = *object.mesh;
    EXPECT_NEAR(mesh.bounds.low.y, 0, 1e-6) << object.name;
    EXPECT_EQ(object.spins, object.name == "box" || object.name == "sphere");
    for (const uvec3 t : mesh.triangles)
      ASSERT_GT(dot(normalize(cross(mesh.positions[t.y] - mesh.positions[t.x],
                                    mesh.positions[t.z] - mesh.positions[t.x])),
                    mesh.normals[t.x]),
                0.99)
          << object.name;
  }
  EXPECT_EQ(load(cube + "[[model]]\nshape = 'backdrop'\nscale = 99").camera, load(cube).camera);
  EXPECT_THAT(refusal(cube + "shape = 'box'"), HasSubstr("give either this or"));
}

TEST_F(Staging, SplittingGivesEachLoosePartAnObject) {
  const Scene whole = perfume(""), parts = perfume("split = true");
  ASSERT_THAT(names_of(parts.objects), ElementsAre("perfume_1", "perfume_2", "perfume_3", "perfume_4"));
  double volume = 0;
  for (const Object& object : parts.objects) volume += enclosed_volume(*object.mesh);
  EXPECT_NEAR(volume / enclosed_volume(*whole.objects[0].mesh), 1, 1e-5);
  EXPECT_NEAR(object_bounds(parts.objects[3]).low.y, 0.0885, 1e-6);
  EXPECT_THAT(names_of(perfume("split = true\npart = 'perfume_3'").objects), ElementsAre("perfume_3"));
  EXPECT_EQ(perfume("split = true\nsubdivide = 1").objects.size(), 4);
  EXPECT_THAT(names_of(load(cube + "split = true").objects), ElementsAre("body", "door"));
}

TEST_F(Staging, APartKeepsOnlyItsOwnMaterials) {
  folder.write("two.mtl", "newmtl a\nnewmtl b\n");
  folder.write("two.obj",
               "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nusemtl a\nf 1 2 "
               "3\nusemtl b\nf 4 5 6\n");
  const Scene scene = load("[[model]]\nfile = 'two.obj'\nsplit = true");
  ASSERT_EQ(scene.objects[1].materials.size(), 1);
  EXPECT_EQ(scene.materials[scene.objects[1].materials[scene.objects[1].mesh->slot_of(0)]].name, "b");
}

TEST_F(Staging, SmoothingRoundsGentleEdgesAndKeepsSharpOnes) {
  const Scene scene = perfume("split = true\nsmooth_angle = 30");
  const Mesh& plinth = *scene.objects[0].mesh;
  for (size_t i = 0; i < plinth.positions.size(); ++i) {
    const vec3 normal = plinth.normals[i], outwards = plinth.positions[i] * vec3(1, 1, 0);
    const float level = length(vec2(normal));
    ASSERT_TRUE(level < 1e-3 || dot(normalize(outwards), normal) > 0.9999 * level);
    ASSERT_THAT(std::abs(normal.z),
                testing::AnyOf(testing::Lt(0.01), testing::FloatNear(0.707, 0.01), testing::Gt(0.99)));
  }
}

TEST_F(Staging, ALensIsGivenAsAPhotographerWould) {
  const std::string camera =
      cube + "[render]\nsize = [3000, 2000]\n[camera]\nfocal_length = 50\nf_stop = 2.5\n";
  const Scene scene = load(camera);
  EXPECT_NEAR(scene.camera.fov, 26.99, 0.01);
  EXPECT_NEAR(scene.camera.aperture, 0.01, 1e-6);
  EXPECT_GT(length(load(camera, {"camera.focal_length=200"}).camera.position),
            2.5 * length(scene.camera.position));
  EXPECT_EQ(load(camera, {"camera.fov=10"}).camera.fov, 10);
  EXPECT_THAT(refusal(camera + "fov = 30"), HasSubstr("give either this or"));
}

TEST_F(Staging, WhiteBalanceUndoesALightsTemperature) {
  const Scene scene = load("film.white_balance = 2700\n[[light]]\ntemperature = 2700");
  const vec3 color = scene.lights[0].tinted_color();
  EXPECT_NEAR(luminance(color), 1, 1e-5);
  // Beside D65, a black body of 2700 K is (1, 0.42, 0.10).
  EXPECT_NEAR(color.g / color.r, 0.43, 0.03);
  EXPECT_NEAR(color.b / color.r, 0.10, 0.02);
  EXPECT_TRUE(is_near(color * scene.film.gain(), dvec3(1), 1e-5));
}

TEST_F(Staging, ABackgroundLightsNothingAndIsNotToneMapped) {
  for (const std::string lights : {"", "[[light]]\n"})
    EXPECT_EQ(load(cube + lights, {"environment.background=1"}).environment, load(cube + lights).environment);
  const FloatImage empty(ivec2(1)), shadow(ivec2(1), {0, 0, 0, 0.5f});
  for (const char* tonemap : {"natural", "neutral", "agx", "aces"}) {
    const FilmSettings film = load(cube, {"environment.background=1", "film.exposure=-3",
                                          "film.white_balance=3000", fmt::format("film.tonemap={}", tonemap)})
                                  .film;
    EXPECT_EQ(encode_for_display(empty, film).pixels[0], u8vec4(255));
    EXPECT_EQ(encode_for_display(shadow, film).pixels[0], u8vec4(188, 188, 188, 255));
  }
  EXPECT_FALSE(load(cube, {"environment.background=1", "film.transparent=true"}).film.backdrop);
}

TEST_F(Staging, APhotographFillsTheFrameAboutItsMiddle) {
  folder.write("photo.ppm", "P3 4 1 255  9 9 9  50 60 70  80 90 100  9 9 9");
  const Scene scene = load("render.size = [2, 1]\nenvironment.background = 'photo.ppm'");
  EXPECT_THAT(encode_for_display(FloatImage({2, 1}), scene.film).pixels,
              ElementsAre(u8vec4(50, 60, 70, 255), u8vec4(80, 90, 100, 255)));
}

TEST_F(Staging, SpinningTurnsModelsAndTheirDecalsAndNotTheStage) {
  folder.write("logo.ppm", "P3 1 1 255 9 9 9");
  Scene scene = load("ground = {}\n" + cube +
                     "position = [5, 0, 0]\n[[decal]]\nimage = 'logo.ppm'\nposition = [5, 0, 1]");
  const Scene before = scene;
  spin_objects(scene, 90);
  EXPECT_TRUE(is_near(object_bounds(scene.objects[1]).centre(), {6, 0, 0}));
  EXPECT_TRUE(is_near(transform_point(scene.decals[0].placement, {0.5, 0.5, 0}), {6, 0, 0}));
  EXPECT_TRUE(scene.objects[2] == before.objects[2] && scene.camera == before.camera);
}

float profile_at(const LightProfile& profile, int polar, int azimuth) {
  return profile.values[2 * polar * LightProfile::columns + azimuth / 5];
}

TEST_F(Staging, BrushingRunsAroundAnObjectsOwnAxis) {
  const std::string brushed = "material = 'm'\n[material.m]\npreset = 'brushed-steel'";
  const auto axis = [](const Scene& scene) { return scene.materials.at(0).brush_axis; };
  EXPECT_EQ(axis(perfume(brushed)), 2);
  EXPECT_EQ(axis(perfume("split = true\npart = 'perfume_4'\n" + brushed)), 2);
  for (const char* shape : {"sphere", "box", "plane"})
    EXPECT_EQ(axis(load(fmt::format("[[model]]\nshape = '{}'\n{}", shape, brushed))), 1) << shape;
}

TEST(IesFiles, AreReadWithEverySymmetryAndAsProgramsWriteThem) {
  const auto profile = [](const std::string& azimuths, int count, const std::string& values,
                          const std::string& head = "TILT=NONE\n") {
    return parse_ies(fmt::format(
        "IESNA:LM-63-2002\r\n[LUMINAIRE] Tilt 9\r\n{}1 -1 1 3 {} 1 2 0 0 0\n1 1 20\n0 45 90\n{}\n{}\n", head,
        count, azimuths, values));
  };
  const LightProfile round = profile("0", 1, "200, 100,\n0");
  EXPECT_EQ(profile_at(round, 0, 0), 1);
  EXPECT_NEAR(profile_at(round, 9, 235), 0.9, 1e-6);
  EXPECT_EQ(profile_at(round, 120, 0), 0);
  EXPECT_EQ(profile("0", 1, "2 1 0", "TILT = INCLUDE\r1\r2\r0 90\r1 0.9\r").values, round.values);

  for (const int azimuth : {90, 270})
    EXPECT_EQ(profile_at(profile("0 90", 2, "4 4 4  4 1 4"), 45, azimuth), 0.25);
  EXPECT_EQ(profile_at(profile("0 90", 2, "4 4 4  4 1 4"), 45, 180), 1);
  EXPECT_EQ(profile_at(profile("0 180", 2, "4 4 4  4 2 4"), 45, 270), 0.75);
  EXPECT_EQ(profile_at(profile("90 270", 2, "4 4 4  4 2 4"), 45, 0), 0.75);
  EXPECT_EQ(profile_at(profile("0 120 240", 3, "4 4 4  4 4 4  4 2 4"), 45, 300), 0.75);

  EXPECT_THAT(error_text([&] { profile("0", 1, "1 1"); }), HasSubstr("cut off"));
  EXPECT_THAT(error_text([&] { profile("0", 1, "0 0 0"); }), HasSubstr("no light"));
  EXPECT_THAT(error_text([&] { profile("0", -4, "1 1 1"); }), HasSubstr("count of angles"));
  EXPECT_THAT(error_text([&] { parse_ies("hello"); }), HasSubstr("not an IES file"));
}

TEST_F(Staging, AProfileMakesAPointLight) {
  folder.write("a.ies", "TILT=NONE\n1 1 1 2 1 1 2 0 0 0 1 1 1\n0 180\n0\n5 5");
  const Light light = load("[[light]]\nies = 'a.ies'\ngroup = 'fill left'").lights[0];
  EXPECT_EQ(light.type, LightType::point);
  EXPECT_NEAR(light.profile->mean, 1, 1e-6);
  EXPECT_EQ(light.group, "fill_left");
  EXPECT_THAT(refusal("[[light]]\ntype = 'rect'\nies = 'a.ies'"), HasSubstr("only a point or a spot"));
}

}  // namespace
}  // namespace raykiln
