// Box maps, decals, light profiles and the lens's shift.
#include <numbers>

#include "scene/subdivision/surface.h"
#include "scene/transforms.h"
#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

using std::numbers::pi;

class Projections : public DeviceTest {
 protected:
  static FloatImage render(const Scene& scene, int samples = 4) {
    return render_image(device(), with_all_features(scene), samples);
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Projections);

const vec4 red_texel(1, 0, 0, 1), green_texel(0, 1, 0, 1), blue_texel(0, 0, 1, 1), white_texel(1);

/// Red and green on top, over blue and white.
std::shared_ptr<const TextureImage> quarters() {
  FloatImage image(ivec2(2));
  image.pixels = {red_texel, green_texel, blue_texel, white_texel};
  return std::make_shared<TextureImage>(image);
}

std::shared_ptr<const TextureImage> plain(vec4 color) {
  return std::make_shared<TextureImage>(FloatImage(ivec2(1), color));
}

/// A cube without texture coordinates, whose side fills the image.
Scene cube_scene(const Material& material) {
  Scene scene = empty_scene();
  scene.camera.orthographic_height = 2;
  add_object(scene, box_mesh(), material);
  return scene;
}

TEST_P(Projections, ABoxMapStandsUprightOnEverySideAndMovesWithItsObject) {
  Material material{.base_color = vec3(1), .unlit = true};
  material.map(MapSlot::base_color) = {.image = quarters(), .nearest = true, .box_size = 1};
  Scene scene = cube_scene(material);
  const auto expect_repeats = [&](int pixels) {
    const FloatImage image = render(scene);
    for (const int x : {8, 8 - pixels}) {
      EXPECT_EQ(image.at(x + pixels / 4, 8 + pixels / 4), red_texel);
      EXPECT_EQ(image.at(x + 3 * pixels / 4, 8 + pixels / 4), green_texel);
      EXPECT_EQ(image.at(x + pixels / 4, 8 + 3 * pixels / 4), blue_texel);
    }
  };
  for (const dvec3 from :
       {dvec3(0, 0, 4), dvec3(4, 0, 0), dvec3(0, 0, -4), dvec3(-4, 0, 0), dvec3(0, 4, 0)}) {
    SCOPED_TRACE(testing::Message() << from.x << ' ' << from.y << ' ' << from.z);
    scene.camera.position = from;
    expect_repeats(8);
  }

  // Its size is in the scene's units, however the object is scaled.
  const dmat4 transform = compose_transform({0.3, 0.7, 0.1}, {20, 30, 40}, dvec3(1));
  scene.camera = transformed(Camera{.position = {0, 0, 9}, .orthographic_height = 4}, transform);
  scene.objects[0].transform = transform * moved(dvec3(0), dvec3(2, 3, 4));
  for (const bool is_instance : {false, true}) {
    scene.objects[0].movable = is_instance;
    expect_repeats(4);
  }
}

TEST_P(Projections, ABoxMapCutsHolesAndShapesALamp) {
  Material lamp = emissive(vec3(1));
  lamp.map(MapSlot::emission) = {.image = quarters(), .nearest = true, .box_size = 0.01f};
  FloatImage stripes(ivec2(4, 1), vec4(1));
  stripes.pixels[0].a = 0;
  lamp.alpha_mode = AlphaMode::mask;
  lamp.map(MapSlot::alpha) = {
      .image = std::make_shared<TextureImage>(stripes), .nearest = true, .box_size = 0.001f};
  Scene scene = floor_scene(lambertian(vec3(1)));
  add_object(scene, quad_mesh({0, 1, 0}, {1, 0, 0}, {0, 0, 1}), lamp);
  scene.render.bounces = 1;
  const double share = 4 / pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
  EXPECT_LT(distance(vec3(mean_of(render(scene, 256))), vec3(0.5 * 0.75 * share)), 0.006);
}

TEST_P(Projections, ANormalMapNeedsNoTangentsAndTurnsWithItsPicture) {
  const auto lit_from = [&](TextureMap map, vec3 light, bool has_uvs) {
    // It leans to the picture's right.
    map.image = plain({0.8f, 0.5f, 0.9f, 1});
    Material material = lambertian(vec3(1));
    material.map(MapSlot::normal) = map;
    material.derives_tangents = true;
    Scene scene = cube_scene(material);
    if (has_uvs) {
      const auto card = quad_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
      card->tangents.clear();
      scene.objects[0].mesh = card;
    }
    scene.lights.push_back({.direction = -light, .intensity = pi});
    return render(scene).at(8, 8).r;
  };
  for (const bool has_uvs : {false, true}) {
    const float size = has_uvs ? 0 : 1;
    EXPECT_NEAR(lit_from({.box_size = size}, {0.6f, 0, 0.8f}, has_uvs), 1, 1e-3);
    EXPECT_NEAR(lit_from({.box_size = size}, {-0.6f, 0, 0.8f}, has_uvs), 0.28, 1e-3);
    EXPECT_NEAR(lit_from({.box_size = size, .normal_rotation = pi / 2}, {0, 0.6f, 0.8f}, has_uvs), 1, 1e-3);
  }
}

TEST_P(Projections, BrushingWithNoTangentsFollowsTheMaterialsAxis) {
  const auto lit_from = [&](int axis, vec3 light) {
    Scene scene = cube_scene({.base_color = vec3(1),
                              .metallic = 1,
                              .roughness = 0.3f,
                              .anisotropy = 0.9f,
                              .derives_tangents = true,
                              .brush_axis = axis});
    scene.lights.push_back({.direction = -light, .intensity = pi});
    return render(scene).at(8, 8).r;
  };
  const vec3 right(0.8f, 0, 0.6f), above(0, 0.8f, 0.6f);
  // The highlight stretches around the axis, and a quarter turn of the axis turns it exactly.
  EXPECT_GT(lit_from(1, right), 1);
  EXPECT_LT(lit_from(1, above), 0.5);
  EXPECT_NEAR(lit_from(0, above), lit_from(1, right), 1e-3);
  EXPECT_NEAR(lit_from(0, right), lit_from(1, above), 1e-3);
}

TEST_P(Projections, ADecalLandsOnTheSideThatFacesItWithinItsBox) {
  Scene scene = cube_scene({.base_color = vec3(0.5f), .unlit = true});
  const vec4 bare(0.5f, 0.5f, 0.5f, 1);
  // It covers the middle, and is deep enough to reach the back.
  scene.decals.push_back({quarters(), {{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -3, 0}, {-0.5, 0.5, 1, 1}}});
  FloatImage image = render(scene);
  EXPECT_EQ(image.at(4, 4), red_texel);
  EXPECT_EQ(image.at(11, 4), green_texel);
  EXPECT_EQ(image.at(4, 11), blue_texel);
  EXPECT_EQ(image.at(3, 4), bare);
  scene.camera.position.z = -4;
  EXPECT_EQ(render(scene).at(8, 8), bare);

  scene.camera.position.z = 4;
  scene.decals[0].image = plain({0.25f, 0, 0, 0.25f});
  EXPECT_LT(distance(render(scene).at(8, 8), vec4(0.625f, 0.375f, 0.375f, 1)), 1e-5);

  scene.decals[0].image = quarters();
  scene.decals[0].object = 0;
  scene.objects[0].transform = compose_transform({0.5, 0, 0}, {0, 0, 180}, dvec3(1));
  EXPECT_EQ(render(scene).at(15, 11), red_texel);
  add_object(scene, quad_mesh({0, 0, 1.1f}, {1, 0, 0}, {0, 1, 0}), scene.materials[0]);
  EXPECT_EQ(render(scene).at(15, 11), bare);
}

TEST_P(Projections, BoxMapsAndDecalsStickToASkin) {
  Material material{.base_color = vec3(1), .unlit = true};
  material.map(MapSlot::base_color) = {.image = quarters(), .nearest = true, .box_size = 1};
  const auto mesh = box_mesh();
  Rig rig{mesh->positions};
  for (size_t i = 0; i < mesh->positions.size(); ++i) {
    rig.skin.add_list(std::vector<JointWeight>{{0, 1}});
    rig.shifts.end_list();
  }
  mesh->rig = std::make_shared<const Rig>(std::move(rig));
  const dmat4 turn = compose_transform({0.3, 0.2, 0}, {0, 130, 0}, dvec3(1));
  for (const auto& shape :
       {std::shared_ptr<const Mesh>(mesh), subdivide(*mesh, {1, SubdivisionScheme::bilinear})}) {
    Scene scene = cube_scene(material);
    scene.objects[0].mesh = shape;
    scene.objects[0].pose.joints = {glm::mat4(1)};
    scene.decals.push_back(
        {plain({0, 1, 1, 1}), {{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {-0.5, 0.5, 1, 1}}});
    scene.decals[0].object = 0;
    const FloatImage at_rest = render(scene);
    EXPECT_EQ(at_rest.at(8, 8), vec4(0, 1, 1, 1));

    scene.objects[0].pose.joints = {turn};
    scene.camera.position = transform_point(turn, scene.camera.position);
    scene.camera.target = transform_point(turn, scene.camera.target);
    EXPECT_LT(difference_between(render(scene), at_rest), 1e-3);
  }
}

TEST_P(Projections, ALabelOnASheetOrAPaneCastsItsShadow) {
  for (const bool is_sheet : {true, false})
    for (const double side : {1, -1}) {
      if (is_sheet && side < 0) continue;
      Material clear = glass(0);
      clear.thin_walled = is_sheet;
      const auto light_at = [&](double x) {
        Scene scene = floor_scene(lambertian(vec3(1)), x);
        scene.render.bounces = 1;
        scene.render.caustics = Caustics::paths;
        scene.lights.push_back({.type = LightType::point, .position = {0, 100, 0}, .intensity = 1e4 * pi});
        add_object(scene, is_sheet ? quad_mesh(vec3(0), {1, 0, 0}, {0, 0, -1}) : box_mesh(), clear,
                   moved({0, 3, 0}, {4, 0.01, 4}));
        // One unit wide, on the top or on the underside.
        scene.decals.push_back(
            {plain({0, 0, 0, 1}), {{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -side, 0, 0}, {-0.5, 3, -0.5, 1}}});
        return mean_of(render(scene, 16)).g;
      };
      EXPECT_LT(light_at(0), 0.005) << is_sheet << side;
      EXPECT_NEAR(light_at(2), is_sheet ? 0.96 : 0.923, 0.02) << is_sheet << side;
    }
}

TEST_P(Projections, AProfileShapesALampAndItsPhotons) {
  // It falls with the polar angle, and is half as bright in the half from azimuth 180 on.
  auto profile = std::make_shared<LightProfile>(*even_profile());
  for (size_t i = 0; i < profile->values.size(); ++i) {
    const size_t row = i / LightProfile::columns;
    profile->values[i] =
        (1 - float(row) / (LightProfile::rows - 1)) * (i % LightProfile::columns < 36 ? 1 : 0.5f);
  }
  const auto lit_at = [&](double z, float radius, float rotation, bool has_mirror = false) {
    Scene scene = floor_scene(lambertian(vec3(1)), 0, z);
    scene.lights.push_back({.type = LightType::point,
                            .position = {0, 1, 0},
                            .intensity = pi,
                            .radius = radius,
                            .rotation = rotation,
                            .profile = profile});
    scene.camera.fov = 5;
    scene.render.bounces = 2;
    if (has_mirror)
      add_object(scene, quad_mesh({0, 1, -1.5f}, {1, 0, 0}, {0, 1, 0}),
                 {.base_color = vec3(0), .specular = 0, .mirror = vec3(1)});
    return mean_of(render(scene, has_mirror ? 128 : 16)).r;
  };
  const double full = 0.75 * std::pow(0.5, 1.5);
  EXPECT_NEAR(lit_at(-1, 0, 0), full, 0.002);
  EXPECT_NEAR(lit_at(-1, 0.02f, 0), full, 0.002);
  EXPECT_NEAR(lit_at(1, 0, 0), full / 2, 0.002);
  EXPECT_NEAR(lit_at(1, 0, 180), full, 0.002);
  EXPECT_NEAR((lit_at(-1, 0, 0, true) - full) / ((1 - std::atan(2) / pi) * std::pow(0.2, 1.5)), 1, 0.05);
}

TEST_P(Projections, TheCameraSeesALightOnlyIfAsked) {
  Scene scene = empty_scene();
  scene.lights.push_back(
      {.type = LightType::rect, .position = dvec3(0), .direction = {0, 0, 1}, .size = vec2(9)});
  EXPECT_EQ(render(scene).at(8, 8).r, 3);
  scene.lights[0].camera_visible = false;
  EXPECT_EQ(render(scene).at(8, 8).r, 0);
  scene.lights[0] = {.type = LightType::point, .position = dvec3(0), .intensity = pi, .radius = 1};
  EXPECT_EQ(render(scene).at(8, 8).r, 0);
  scene.lights[0].camera_visible = true;
  EXPECT_NEAR(render(scene).at(8, 8).r, 1, 1e-5);
}

TEST_P(Projections, AShiftSlidesThePictureWithoutTurningTheCamera) {
  Material material{.base_color = vec3(1), .unlit = true};
  material.map(MapSlot::base_color) = {.image = quarters(), .nearest = true, .box_size = 4};
  Scene scene = empty_scene();
  scene.render.size = {16, 8};
  add_object(scene, quad_mesh({0, 0, 0}, {9, 0, 0}, {0, 9, 0}), material);
  scene.camera.shift = {0.25f, 0.125f};
  const FloatImage image = render(scene);
  EXPECT_EQ(image.at(4, 6), red_texel);
  EXPECT_EQ(image.at(3, 6), green_texel);
  EXPECT_EQ(image.at(4, 5), blue_texel);
}

}  // namespace
}  // namespace raykiln
