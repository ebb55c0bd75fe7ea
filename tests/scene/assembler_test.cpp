#include "document/assembler.h"

#include <glm/trigonometric.hpp>

#include "io/file_cache.h"
#include "io/scene_file.h"
#include "scene/studio.h"
#include "scene/transforms.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

using Assembler = SceneFixture;

/// How far the objects reach from the image's centre, where 1 is its edge.
dvec2 reach_in_image(const Scene& scene) {
  const CameraAxes axes = camera_axes(scene.camera);
  const dvec2 slope =
      dvec2(scene.render.size) / double(scene.render.size.y) * std::tan(glm::radians(scene.camera.fov / 2.0));
  dvec2 reach(0);
  for (const Object& object : scene.objects) {
    for (const vec3& position : object.mesh->positions) {
      const dvec3 p = transform_point(object.transform, position) - scene.camera.position;
      reach = glm::max(reach, glm::abs(dvec2(dot(p, axes.right), dot(p, axes.up))) /
                                  (slope * std::max(0.0, dot(p, axes.forward))));
    }
  }
  return reach;
}

/// The light on a level surface, and the direction of the map's brightest texel.
std::pair<vec3, dvec3> survey_map(const Environment& environment) {
  const FloatImage& map = *environment.map;
  vec3 irradiance(0);
  dvec3 brightest(0);
  float peak = 0;
  for (int y = 0; y < map.size.y / 2; ++y) {
    for (int x = 0; x < map.size.x; ++x) {
      const dvec3 direction = direction_at(270 - 360 * (x + 0.5) / map.size.x + environment.rotation,
                                           90 - 180 * (y + 0.5) / map.size.y);
      irradiance += vec3(map.at(x, y)) * float(direction.y * std::sqrt(1 - direction.y * direction.y));
      if (map.at(x, y).y > peak) brightest = direction;
      peak = std::max(peak, map.at(x, y).y);
    }
  }
  return {irradiance * float(2 * M_PI * M_PI / double(map.pixels.size())), brightest};
}

TEST_F(Assembler, ScalesThenTurnsAboutXYZThenMoves) {
  const Scene scene = load(cube + "scale = [1, 2, 3]\nrotation = [90, 90, 0]\nposition = [10, 0, 0]");
  EXPECT_EQ(transform_point(scene.objects[0].transform, {1, 1, 1}), dvec3(12, -3, -1));
  EXPECT_EQ(transform_point(load(cube + "up = 'z'").objects[0].transform, {0, 0, 1}), dvec3(0, 1, 0));
}

TEST_F(Assembler, ChangesAnObjectAboutItsCentre) {
  const Scene scene =
      load(cube +
           "scale = 10\n[model.object.door]\nscale = 0.5\noffset = [0, 1, 0]\nmaterial = 'b'\n[material.b]");
  EXPECT_EQ(object_bounds(scene.objects[1]), (WorldBox{{-5, 5, 10}, {5, 15, 10}}));
  EXPECT_EQ(scene.materials[scene.objects[0].materials[0]].name, "paint");
  EXPECT_EQ(scene.materials[scene.objects[1].materials[0]].name, "b");
}

TEST_F(Assembler, AmendsOrReplacesMaterials) {
  Material expected = load(cube).materials.at(0);
  expected.metallic = 1;
  EXPECT_THAT(load(cube + "[material.paint]\nmetallic = 1").materials, ElementsAre(expected));
  EXPECT_THAT(without_ids(load(cube + "material = 'clay'\n[material.clay]\nspecular = 0").materials),
              ElementsAre(Material{.name = "clay", .specular = 0}));
  EXPECT_THAT(load(cube + "[material.Paint]").warnings, ElementsAre(HasSubstr("did you mean \"paint\"?")));
}

TEST_F(Assembler, SharesOneFileBetweenModels) {
  const Scene scene = load(cube + "[[model]]\nfile = './cube.obj'", {"model.cube_2.position=5,0,0"});
  ASSERT_EQ(scene.objects.size(), 4u);
  EXPECT_EQ(scene.objects[0].mesh, scene.objects[2].mesh);
  EXPECT_EQ(scene.bounds, (WorldBox{dvec3(-1), {6, 1, 1}}));
}

TEST_F(Assembler, KeepsWhatAnEditDoesNotTouch) {
  SceneDescription description = describe_scene({scene_file(cube + "[environment.sky]\n[ground]")});
  FileCache files;
  SceneAssembler assembler(files);
  const Assembly before = assembler.assemble(description);
  description.edit({SectionKind::material, "paint"}).set("roughness", 0.75f);
  description.edit({SectionKind::sky}).set("azimuth", 10);
  const Scene after = assembler.assemble(description).scene;
  EXPECT_EQ(after.objects, before.scene.objects);
  EXPECT_EQ(after.camera, before.scene.camera);
  EXPECT_EQ(after.environment.map, before.scene.environment.map);
  EXPECT_EQ(after.materials[0].roughness, 0.75f);
  EXPECT_EQ(before.section_of_object(1), (SectionId{SectionKind::object, "door", "cube"}));
  EXPECT_EQ(before.section_of_object(2), SectionId{SectionKind::ground});

  EXPECT_FALSE(files.forget_changed());
  const Path library = folder.write("cube.mtl", "newmtl paint\nKd 1 0 0\n");
  last_write_time(library, last_write_time(library) + std::chrono::seconds(1));
  EXPECT_TRUE(files.forget_changed());
  EXPECT_EQ(assembler.assemble(description).scene.materials[0].base_color, vec3(1, 0, 0));
}

TEST_F(Assembler, FramesAModelOfAnySizeAndPlaceInAnyImage) {
  for (const char* placement :
       {"scale = 1e-4", "scale = [1e5, 1e3, 2e4]", "position = [1e7, -1e7, 0]", "scale = [1, 50, 1]"}) {
    for (const char* size : {"render.size=400x100", "render.size=100x400"}) {
      const dvec2 reach = reach_in_image(load(cube + placement, {size}));
      EXPECT_THAT(std::max(reach.x, reach.y), AllOf(testing::Gt(0.8), testing::Lt(0.9))) << placement << size;
    }
  }
}

TEST_F(Assembler, LooksIntoTheOpenSideOfARoom) {
  for (const int turn : {0, 90, 180, 270}) {
    const Scene scene = load(cube + fmt::format("rotation = [0, {}, 0]\nobject.door.visible = false", turn));
    EXPECT_TRUE(is_near(camera_axes(scene.camera).forward, -direction_at(turn, 0)));
  }
  EXPECT_TRUE(is_near(camera_axes(load(cube).camera).forward, -direction_at(32, 20)));
}

TEST_F(Assembler, ChangesOnlyTheGivenKeysOfACamera) {
  Camera expected = load(cube).camera;
  expected.fov = 10;
  EXPECT_EQ(load(cube + "[camera]\nfov = 10").camera, expected);
}

TEST_F(Assembler, PutsTheGroundUnderTheLowestVertex) {
  folder.write("kite.obj", "v 0 -1 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nf 1 2 3 4\n");
  const Scene scene =
      load("[[model]]\nfile = 'kite.obj'\nrotation = [0, 0, 45]\n[ground]\ncolor = [1, 0, 0]");
  const Object& ground = scene.objects.back();
  EXPECT_NEAR(object_bounds(ground).high.y, -std::sqrt(0.5), 1e-3);
  EXPECT_GT(object_bounds(ground).high.x, 1000);
  EXPECT_LT(scene.bounds.high.x, 2);
  EXPECT_TRUE(scene.materials[ground.materials[0]].shadow_catcher);
  EXPECT_EQ(scene.materials[ground.materials[0]].base_color, vec3(1, 0, 0));
}

TEST_F(Assembler, LightsASceneOnlyIfItHasNoLights) {
  const Environment studio = load(cube).environment;
  EXPECT_EQ(studio.map, studio_map());
  EXPECT_NEAR(luminance(survey_map(studio).first) / M_PI, 1.05, 0.2);
  EXPECT_EQ(load(cube + "[[light]]").environment, Environment{vec3(0)});
  EXPECT_EQ(load("[[light]]\n[environment]\nintensity = 2").environment,
            (Environment{vec3(1), studio_map(), 2}));
}

TEST_F(Assembler, MatchesTheSunToTheSky) {
  const Scene day = load("[environment]\nrotation = 15\nsky = { elevation = 40, azimuth = 120 }");
  const Light& sun = day.lights.at(0);
  EXPECT_EQ(sun.angle, 0.53f);
  EXPECT_TRUE(is_near(sun.direction, -direction_at(135, 40)));
  const auto [skylight, brightest] = survey_map(day.environment);
  EXPECT_TRUE(is_near(brightest, direction_at(135, 40), 0.06));
  EXPECT_GT(skylight.z, 1.5f * skylight.x);
  const float sunlight = luminance(sun.color) * sun.intensity * -sun.direction.y;
  EXPECT_NEAR((luminance(skylight) + sunlight) / M_PI, 1, 0.2);
  // On a clear day the sky gives a tenth to a quarter of the light.
  EXPECT_NEAR(luminance(skylight) / (luminance(skylight) + sunlight), 0.175, 0.075);

  const vec3 evening = load("environment.sky.elevation = 3").lights.at(0).color;
  EXPECT_GT(evening.x, 3 * evening.z);
  EXPECT_TRUE(load("environment.sky.elevation = -3").lights.empty());
}

}  // namespace
}  // namespace raykiln
