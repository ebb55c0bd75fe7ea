// Textures, normal maps, alpha, and the camera.
#include <glm/trigonometric.hpp>
#include <numbers>

#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

template <class Pixel = u8vec4>
TextureMap row_of(const std::vector<Pixel>& texels) {
  Image<Pixel> image(ivec2(texels.size(), 1));
  image.pixels = texels;
  return {.image = std::make_shared<TextureImage>(image)};
}

/// A quad that exactly fills the image.
Scene card_scene(const Material& material,
                 const std::shared_ptr<Mesh>& mesh = quad_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0})) {
  Scene scene = empty_scene();
  scene.camera.orthographic_height = 2;
  add_object(scene, mesh, material);
  return scene;
}

class Surfaces : public DeviceTest {
 protected:
  static FloatImage render(const Scene& scene, int samples = 16) {
    return render_image(device(), with_all_features(scene), samples);
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Surfaces);

TEST_P(Surfaces, TexelsAreDecodedFromSrgbAndRowZeroIsOnTop) {
  ByteImage image(ivec2(16, 16));
  for (int i = 0; i < 256; ++i) image.pixels[i] = u8vec4(i);
  Material material = emissive(vec3(1));
  material.map(MapSlot::emission) = {.image = std::make_shared<TextureImage>(image), .nearest = true};
  Scene scene = card_scene(material);
  scene.render.bounces = 0;
  const FloatImage found = render(scene, 1);
  for (int i = 0; i < 256; ++i) {
    const double encoded = i / 255.0,
                 linear = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    ASSERT_NEAR(found.pixels[i].g, linear, 1e-3 * linear) << i;
  }
}

TEST_P(Surfaces, MapsFilterAndWrap) {
  const auto read_at = [&](float u, Wrap wrap) {
    Material material = emissive(vec3(1));
    TextureMap& map = material.map(MapSlot::emission) = row_of({u8vec4(0), u8vec4(255)});
    map.u_row = {0, 0, u};
    map.wrap_u = wrap;
    return mean_of(render(card_scene(material), 1)).r;
  };
  EXPECT_NEAR(read_at(0.375f, Wrap::repeat), 0.25, 1e-4);
  EXPECT_NEAR(read_at(-0.875f, Wrap::repeat), 0.25, 1e-4);
  EXPECT_NEAR(read_at(1.375f, Wrap::clamp), 1, 1e-4);
  EXPECT_NEAR(read_at(1.375f, Wrap::mirror), 0.75, 1e-4);
  EXPECT_NEAR(read_at(-0.375f, Wrap::mirror), 0.25, 1e-4);
}

TEST_P(Surfaces, SixteenBitMapsHaveNoSteps) {
  // All 256 values lie between two neighbouring bytes.
  WordImage image(ivec2(16, 16));
  for (int i = 0; i < 256; ++i) image.pixels[i].y = 1028 + i;
  Material material = emissive(vec3(1));
  material.map(MapSlot::emission) = {.image = std::make_shared<TextureImage>(image), .nearest = true};
  Scene scene = card_scene(material);
  scene.render.bounces = 0;
  const FloatImage found = render(scene, 1);
  for (int i = 0; i < 256; ++i) ASSERT_NEAR(found.pixels[i].g * 12.92 * 65535, 1028 + i, 0.01) << i;
}

TEST_P(Surfaces, FloatMapsAreLinearAndOnlyEmissionExceedsOne) {
  Material material = emissive(vec3(1), vec3(1));
  TextureMap map = row_of<vec4>({{0, 10, 0.25f, 1}, {100, 10, 0.75f, 1}});
  map.u_row = {0, 0, 0.5f};
  material.map(MapSlot::emission) = map;
  EXPECT_LT(distance(mean_of(render(card_scene(material), 1)), vec4(50, 10, 0.5f, 1)), 1e-3);
  material.unlit = true;
  material.map(MapSlot::base_color) = map;
  EXPECT_LT(distance(mean_of(render(card_scene(material), 1)), vec4(0.5f, 1, 0.5f, 1)), 1e-3);
}

TEST_P(Surfaces, UdimTilesDifferInSizeAndDepthAndDoNotBleed) {
  const auto image = std::make_shared<TextureImage>();
  image->tiles[1001] = ByteImage({1, 1}, {255, 0, 0, 255});
  image->tiles[1002] = WordImage({3, 2}, {0, 65535, 0, 65535});
  image->tiles[1011] = FloatImage({2, 5}, {0, 0, 7, 1});
  ByteImage halves({2, 1}, u8vec4(255));
  halves.at(1, 0) = {0, 0, 0, 255};
  image->tiles[1012] = halves;
  Material material = emissive(vec3(1));
  material.map(MapSlot::emission) = {.image = image, .u_row = {2, 0, 0}, .v_row = {0, 2, -1}};
  Scene scene = card_scene(material);
  scene.render.bounces = 0;
  const FloatImage found = render(scene, 1);
  EXPECT_LT(distance(found.at(3, 12), vec4(1, 0, 0, 1)), 1e-3);
  EXPECT_LT(distance(found.at(12, 12), vec4(0, 1, 0, 1)), 1e-3);
  EXPECT_LT(distance(found.at(3, 3), vec4(0, 0, 7, 1)), 1e-3);
  EXPECT_LT(distance(found.at(8, 3), vec4(1)), 1e-3);
  EXPECT_LT(distance(found.at(15, 3), vec4(0, 0, 0, 1)), 1e-3);
}

TEST_P(Surfaces, EightBitMapsNeedNoExtraKernelCode) {
  Material material = emissive(vec3(1));
  material.map(MapSlot::emission) = row_of({u8vec4(255)});
  EXPECT_EQ(DeviceScene(device(), card_scene(material)).defines().at("RK_HAS_EXTRA_MAPS"), "0");
}

TEST_P(Surfaces, VertexColoursAndTheSecondUvSetApply) {
  const auto mesh = quad_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  mesh->colors.assign(4, {0.5f, 0.25f, 1, 1});
  mesh->uvs[1].assign(4, {0.75f, 0});
  Material material = lambertian(vec3(1));
  material.unlit = true;
  material.map(MapSlot::base_color) = row_of({u8vec4(0), {255, 255, 0, 255}});
  material.map(MapSlot::base_color).uv_set = 1;
  EXPECT_LT(distance(mean_of(render(card_scene(material, mesh))), vec4(0.5f, 0.25f, 0, 1)), 1e-3);
}

TEST_P(Surfaces, ANormalMapsGreenPointsUpAlsoWhenMirrored) {
  Material material = lambertian(vec3(1));
  material.map(MapSlot::normal) = row_of({{128, 204, 230, 255}});
  for (const bool instanced : {false, true})
    for (const dvec3 scale : {dvec3(1), dvec3(-1, 1, 1), dvec3(1, -1, 1)}) {
      Scene scene = card_scene(material);
      scene.objects[0].transform = moved(dvec3(0), scale);
      scene.objects[0].movable = instanced;
      scene.render.bounces = 1;
      scene.lights = {{.direction = {0, -0.6f, -0.8f}, .intensity = std::numbers::pi_v<float>}};
      EXPECT_NEAR(mean_of(render(scene, 1)).r, scale.y > 0 ? 1 : 0.28, 0.01)
          << instanced << scale.x << scale.y;
    }
}

TEST_P(Surfaces, ASteepNormalMapLeavesMetalBright) {
  Material material{.base_color = vec3(1), .metallic = 1, .roughness = 0};
  material.map(MapSlot::normal) = row_of({u8vec4(240, 128, 180, 255)});
  Scene scene = card_scene(material);
  scene.environment.color = vec3(1);
  scene.render.bounces = 1;
  EXPECT_NEAR(mean_of(render(scene)).r, 1, 0.01);
}

TEST_P(Surfaces, CutOutsAndBlendsLetRaysAndLightThrough) {
  Material material = lambertian(vec3(0));
  material.map(MapSlot::alpha) = row_of({u8vec4(51), u8vec4(204)});
  material.map(MapSlot::alpha).nearest = true;
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend}) {
    material.alpha_mode = mode;
    const double left = mode == AlphaMode::opaque ? 1 : mode == AlphaMode::mask ? 0 : 0.2;
    const double right = mode == AlphaMode::blend ? 0.8 : 1;
    Scene seen = card_scene(material);
    seen.film.transparent = true;
    const FloatImage alpha = render(seen, 512);
    EXPECT_NEAR(alpha.at(2, 8).a, left, 0.06);
    EXPECT_NEAR(mean_of(alpha).a, (left + right) / 2, 0.005);

    Scene shaded = floor_scene(lambertian(vec3(1)), -0.5);
    add_object(shaded, quad_mesh({0, 1, 0}, {1, 0, 0}, {0, 0, 1}), material);
    shaded.lights = {{.intensity = std::numbers::pi_v<float>}};
    // Blending is decided by the ray itself, so the view must hold many distinct floats.
    shaded.camera.fov = 60;
    EXPECT_NEAR(mean_of(render(shaded, 1024)).r, 1 - left, 0.004);
  }
}

TEST_P(Surfaces, TheCameraSeesThroughTheBackOfASingleSidedMaterial) {
  Material material = emissive(vec3(1));
  material.double_sided = false;
  for (const dvec3 view :
       {dvec3(1, 0, 0), dvec3(0, 1, 0), dvec3(0, 0, 1), dvec3(-1, 0, 0), dvec3(0, -1, 0), dvec3(0, 0, -1)}) {
    const vec3 right(view.z, view.x, view.y);
    Scene scene = card_scene(material, quad_mesh(vec3(0), right * 2.0f, cross(vec3(view), right) * 2.0f));
    scene.environment.color = vec3(0.25f);
    scene.camera.position = view;
    EXPECT_EQ(mean_of(render(scene, 1)).r, 1);
    scene.camera.position = -view;
    EXPECT_EQ(mean_of(render(scene, 1)).r, 0.25f);
  }
}

TEST_P(Surfaces, TheLensBlursOnlyWhatIsOutOfFocus) {
  // The edge of an emissive half plane runs down the middle of the image.
  Scene scene = empty_scene();
  add_object(scene, quad_mesh({5, 0, 0}, {5, 0, 0}, {0, 5, 0}), emissive(vec3(1)));
  scene.camera.fov = 2 * glm::degrees(std::atan(0.25f));
  scene.camera.aperture = 0.5f;
  FloatImage found = render(scene, 64);
  EXPECT_NEAR(found.at(7, 3).r, 0, 1e-3);
  EXPECT_NEAR(found.at(8, 3).r, 1, 1e-3);
  // Focused half way, a point spreads over a disc with a radius of four pixels.
  scene.camera.focus = 2;
  found = render(scene, 1024);
  EXPECT_NEAR(found.at(3, 3).r, 0, 1e-3);
  EXPECT_NEAR(found.at(6, 3).r, 0.268, 0.025);
  EXPECT_NEAR(found.at(12, 3).r, 1, 1e-3);
}

TEST_P(Surfaces, TheGroundKeepsOnlyShadowsOnATransparentFilm) {
  Material ground = lambertian(vec3(0.5f));
  ground.shadow_catcher = true;
  const auto seen_at = [&](double x, bool transparent) {
    Scene scene = floor_scene(ground, x);
    add_object(scene, quad_mesh({0, 1, 0}, {1, 0, 0}, {0, 0, 1}), lambertian(vec3(0)));
    scene.environment.color = vec3(1);
    scene.film.transparent = transparent;
    return mean_of(render(scene, 256));
  };
  const double hidden = 4 / std::numbers::pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
  EXPECT_LT(distance(seen_at(0, true), vec4(0, 0, 0, hidden)), 0.01);
  EXPECT_LT(length(seen_at(15, true)), 0.002);
  EXPECT_NEAR(seen_at(0, false).r, 0.5 * (1 - hidden), 0.005);
}

TEST_P(Surfaces, NoPixelIsEverNaN) {
  const auto mesh = sphere_mesh(1, true);
  mesh->normals[0] = vec3(NAN);
  mesh->normals[1] = -mesh->normals[1];
  mesh->normals[2] = vec3(0);
  mesh->tangents.assign(mesh->positions.size(), {0, 0, 1, 1});
  mesh->uvs[0].assign(mesh->positions.size(), {NAN, 1e30f});
  Material material{.base_color = vec3(7),
                    .metallic = 0.5f,
                    .roughness = 0,
                    .ior = 0,
                    .transmission = 0.5f,
                    .anisotropy = 1,
                    .iridescence = 1};
  material.map(MapSlot::normal) = row_of({u8vec4(128), u8vec4(0)});
  Scene scene = card_scene(material, mesh);
  add_object(scene, quad_mesh({0, 0, -2}, {3, 0, 0}, {0, 3, 0}), emissive(vec3(1e38f)));
  scene.lights = {{.type = LightType::point, .position = {0, 0, 1}}};
  for (const vec4 pixel : render(scene, 64).pixels)
    ASSERT_TRUE(std::isfinite(pixel.r + pixel.g + pixel.b + pixel.a));
}

}  // namespace
}  // namespace raykiln
