#include <webp/encode.h>

#include "models/gltf_builder.h"

namespace raykiln {
namespace {

class GltfShading : public GltfTest {
 protected:
  Material material(const std::string& json) {
    set_material(json);
    return read().materials.at(0);
  }
  int add_pixel(u8vec4 color) { return add_texture(png_bytes(ByteImage({1, 1}, color))); }
};

TEST_F(GltfShading, AnEmptyMaterialHasGltfDefaults) {
  const Material expected{.name = "material_0",
                          .base_color = vec3(1),
                          .metallic = 1,
                          .roughness = 1,
                          .double_sided = false,
                          .thin_walled = true};
  EXPECT_EQ(material("{}"), expected);
}

TEST_F(GltfShading, NoMaterialGivesTheNeutralOne) {
  EXPECT_THAT(read().materials, ElementsAre(Material{.name = "default"}));
}

TEST_F(GltfShading, EveryFactorIsRead) {
  const Material expected{.name = "all",
                          .base_color = {0.1f, 0.2f, 0.3f},
                          .metallic = 0.25f,
                          .roughness = 0.75f,
                          .specular = 0.5f,
                          .specular_color = {2, 1, 0},
                          .ior = 1.25f,
                          .emission = {4, 2, 0},
                          .alpha = 0.5f,
                          .alpha_mode = AlphaMode::mask,
                          .alpha_cutoff = 0.25f,
                          .unlit = true,
                          .transmission = 0.5f,
                          .attenuation_color = {1, 0.5f, 0},
                          .attenuation_distance = 3,
                          .dispersion = 2,
                          .clearcoat = 1,
                          .clearcoat_roughness = 0.125f,
                          .sheen_color = {0, 0, 1},
                          .sheen_roughness = 0.25f,
                          .anisotropy = 0.5f,
                          .anisotropy_rotation = 90,
                          .iridescence = 1,
                          .iridescence_ior = 2,
                          .iridescence_thickness = {50, 500}};
  EXPECT_EQ(
      material(
          R"({"name": "all", "doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0.5, 0],
    "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.5], "metallicFactor": 0.25, "roughnessFactor": 0.75},
    "extensions": {
      "KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 1.25},
      "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
      "KHR_materials_transmission": {"transmissionFactor": 0.5}, "KHR_materials_unlit": {},
      "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 3, "attenuationColor": [1, 0.5, 0]},
      "KHR_materials_dispersion": {"dispersion": 2},
      "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.125},
      "KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.25},
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5707963267948966},
      "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceIor": 2,
        "iridescenceThicknessMinimum": 50, "iridescenceThicknessMaximum": 500}}})"),
      expected);
}

TEST_F(GltfShading, EveryTextureGoesToItsSlot) {
  for (int slot = 0; slot < int(MapSlot::count); ++slot) add_pixel({slot, 0, 0, 9});
  const Material read =
      material(R"({"alphaMode": "BLEND", "normalTexture": {"index": 4}, "emissiveTexture": {"index": 5},
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 2}},
    "extensions": {
      "KHR_materials_specular": {"specularTexture": {"index": 6}, "specularColorTexture": {"index": 7}},
      "KHR_materials_transmission": {"transmissionTexture": {"index": 8}},
      "KHR_materials_clearcoat": {"clearcoatTexture": {"index": 9}, "clearcoatRoughnessTexture": {"index": 10},
        "clearcoatNormalTexture": {"index": 11}},
      "KHR_materials_sheen": {"sheenColorTexture": {"index": 12}, "sheenRoughnessTexture": {"index": 13}},
      "KHR_materials_anisotropy": {"anisotropyTexture": {"index": 14}},
      "KHR_materials_iridescence": {"iridescenceTexture": {"index": 15}, "iridescenceThicknessTexture": {"index": 16}},
      "KHR_materials_diffuse_transmission": {"diffuseTransmissionTexture": {"index": 17},
        "diffuseTransmissionColorTexture": {"index": 18}}}})");
  std::vector<int> found;
  for (const TextureMap& map : read.maps) found.push_back(map.image ? map.image->bytes().pixels[0].x : -1);
  EXPECT_EQ(found, (std::vector{0, 0, 2, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18}));
  EXPECT_EQ(read.map(MapSlot::alpha).image, read.map(MapSlot::base_color).image);
}

TEST_F(GltfShading, OpaqueIgnoresAlphaAndAnEndlessVolumeAbsorbsNothing) {
  add_pixel({1, 2, 3, 4});
  const Material read = material(
      R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5], "baseColorTexture": {"index": 0}},
    "extensions": {"KHR_materials_volume": {"thicknessFactor": 1, "attenuationColor": [1, 0, 0]}}})");
  EXPECT_EQ(read.alpha, 1);
  EXPECT_EQ(read.map(MapSlot::alpha).image, nullptr);
  EXPECT_EQ(read.attenuation_color, vec3(1));
}

TEST_F(GltfShading, SamplerTransformAndUvSet) {
  add_pixel({1, 2, 3, 4});
  set("/samplers", R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])");
  set("/textures/0/sampler", 0);
  set_attribute("TEXCOORD_3", add_floats({7, 8, 0, 0, 0, 0}, 2));
  set_material(R"({"emissiveTexture": {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
    {"texCoord": 3, "offset": [0.5, 0.25], "scale": [2, 3], "rotation": 1.5707963267948966}}}})");
  const Model model = read();
  const TextureMap& map = model.materials[0].map(MapSlot::emission);
  EXPECT_EQ(model.objects[0].mesh->uvs[map.uv_set].at(0), vec2(7, 8));
  EXPECT_TRUE(is_near(map.u_row, {0, 3, 0.5}));
  EXPECT_TRUE(is_near(map.v_row, {-2, 0, 0.25}));
  EXPECT_TRUE(map.wrap_u == Wrap::clamp && map.wrap_v == Wrap::mirror && map.nearest);
}

TEST_F(GltfShading, SpecularGlossinessKeepsReflectanceAndInvertsGloss) {
  add_pixel({255, 255, 255, 204});
  const Material read =
      material(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0.5, 0, 1],
    "specularFactor": [0.04, 0.4, 1], "glossinessFactor": 0.5, "specularGlossinessTexture": {"index": 0}}}})");
  EXPECT_EQ(read.metallic, 0);
  EXPECT_EQ(read.base_color, vec3(0, 0.5, 0));
  EXPECT_TRUE(is_near(read.specular_color, {1, 10, 25}));
  EXPECT_NEAR(read.roughness * read.map(MapSlot::roughness).image->bytes().pixels[0].y / 255, 1 - 0.5 * 0.8,
              0.003);
}

TEST_F(GltfShading, WebpIsPreferredAndUnusedImagesAreNotRead) {
  const u8vec4 pixel(10, 20, 30, 255);
  uint8_t* bytes = nullptr;
  const size_t size = WebPEncodeLosslessRGBA(&pixel.x, 1, 1, 4, &bytes);
  add_texture("not a picture");
  add_texture({reinterpret_cast<char*>(bytes), size});
  WebPFree(bytes);
  set("/textures/0/extensions/EXT_texture_webp/source", 1);
  EXPECT_EQ(material(R"({"emissiveTexture": {"index": 0}})").map(MapSlot::emission).image->bytes().pixels[0],
            pixel);
  set("/textures/1/source", 0);
  set("/materials/1", R"({"normalTexture": {"index": 1}})");
  EXPECT_THAT(read().warnings, IsEmpty());
}

TEST_F(GltfShading, AMissingTextureIsOneWarningAndDoesNotGlow) {
  set("/images", R"([{"uri": "gone.png"}])");
  set("/textures", R"([{"source": 0}])");
  set_material(
      R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  const Model model = read();
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("\"gone.png\" is missing")));
  EXPECT_EQ(model.materials[0].emission, vec3(0));
  EXPECT_EQ(model.materials[0].base_color, Material().base_color);
}

TEST_F(GltfShading, VariantsSwapMaterials) {
  set_material(R"({"name": "plain"})");
  set("/materials/1", R"({"name": "velvet"})");
  set("/extensions/KHR_materials_variants/variants", R"([{"name": "Basic"}, {"name": "Mango"}])");
  set("/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings",
      R"([{"material": 1, "variants": [1]}])");
  EXPECT_THAT(read().variants, ElementsAre("Basic", "Mango"));
  EXPECT_EQ(read({.variant = "Basic"}).materials[0].name, "plain");
  EXPECT_EQ(read({.variant = "Mango"}).materials[0].name, "velvet");
  EXPECT_THAT(error_text([&] { read({.variant = "2"}); }), HasSubstr("no variant \"2\""));
}

TEST_F(GltfShading, CamerasAimIntoTheModel) {
  set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.5235987756}},
                      {"type": "orthographic", "name": "plan", "orthographic": {"xmag": 9, "ymag": 2}}])");
  set("/nodes/-", R"({"camera": 0, "translation": [0.25, 0.25, 7]})");
  set("/nodes/-",
      R"({"camera": 1, "rotation": [-0.70710678, 0, 0, 0.70710678], "translation": [0.5, 9, 0]})");
  set("/scenes/0/nodes", "[0, 1, 2]");
  const std::vector<Camera> cameras = read().cameras;
  ASSERT_EQ(cameras.size(), 2);
  EXPECT_FLOAT_EQ(cameras[0].fov, 30);
  EXPECT_TRUE(is_near(cameras[0].target, {0.25, 0.25, 0}));
  EXPECT_EQ(cameras[1].name, "plan");
  EXPECT_EQ(cameras[1].orthographic_height, 4);
  EXPECT_TRUE(is_near(cameras[1].target, {0.5, 0.5, 0}));
  EXPECT_TRUE(is_near(cameras[1].up, {0, 0, -1}));
}

TEST_F(GltfShading, DiffuseTransmissionHasItsFactorsAndMaps) {
  add_texture("P6 1 1 255 abc");
  set("/extensionsRequired", R"(["KHR_materials_diffuse_transmission"])");
  set_material(R"({"extensions": {"KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25,
    "diffuseTransmissionColorFactor": [1, 0.5, 0], "diffuseTransmissionTexture": {"index": 0},
    "diffuseTransmissionColorTexture": {"index": 0}}}})");
  const Material leaf = read().materials.at(0);
  EXPECT_EQ(leaf.diffuse_transmission, 0.25f);
  EXPECT_EQ(leaf.diffuse_transmission_color, vec3(1, 0.5f, 0));
  EXPECT_TRUE(leaf.map(MapSlot::diffuse_transmission).image &&
              leaf.map(MapSlot::diffuse_transmission_color).image);
}

TEST_F(GltfShading, AHiddenNodeKeepsItsCamera) {
  set("/cameras", R"([{"type": "perspective"}])");
  set("/nodes/-", R"({"mesh": 0, "camera": 0, "extensions": {"KHR_node_visibility": {"visible": false}}})");
  set("/scenes/0/nodes", "[0, 1]");
  EXPECT_EQ(read().objects.size(), 1);
  EXPECT_EQ(read().cameras.size(), 1);
}

TEST_F(GltfShading, ClippingPlanesGetAWarningOnlyIfTheyCut) {
  set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 4, "zfar": 100}}])");
  set("/nodes/-", R"({"camera": 0, "translation": [0, 0, 5]})");
  set("/scenes/0/nodes", "[0, 1]");
  EXPECT_THAT(read().warnings, IsEmpty());
  for (const char* planes : {R"({"znear": 6})", R"({"zfar": 4})"}) {
    set("/cameras/0/perspective", planes);
    EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("clipping planes are ignored")));
  }
}

TEST_F(GltfShading, ExtensionsThatAreNotDeclaredGetTheirWarningToo) {
  set("/extensionsUsed", R"(["ACME_fur"])");
  set_material(R"({"extensions": {"ACME_fur": {}, "ACME_rust": {}}, "extras": {"extensions": {"note": 1}}})");
  EXPECT_THAT(read().warnings, ElementsAre(testing::EndsWith("ignored: ACME_fur, ACME_rust")));
}

TEST_F(GltfShading, ANegativeLightGetsAWarning) {
  set("/extensions/KHR_lights_punctual/lights", R"([{"type": "point", "intensity": -5}])");
  set("/nodes/0/extensions/KHR_lights_punctual/light", 0);
  EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("negative colour or intensity")));
}

TEST_F(GltfShading, PunctualLightsKeepTheirIntensity) {
  set("/extensions/KHR_lights_punctual/lights",
      R"([{"type": "spot", "intensity": 20, "range": 7, "color": [1, 0.5, 0],
    "spot": {"innerConeAngle": 0.39269908, "outerConeAngle": 0.52359878}}])");
  set("/nodes/0",
      R"({"mesh": 0, "translation": [1, 2, 3], "scale": [5, 5, 5], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  const Light light = read().lights.at(0);
  EXPECT_EQ(light.type, LightType::spot);
  EXPECT_EQ(light.color * light.intensity, vec3(20, 10, 0));
  EXPECT_EQ(light.position, dvec3(1, 2, 3));
  EXPECT_EQ(light.direction, vec3(0, 0, -1));
  EXPECT_EQ(light.range, 7);
  EXPECT_FLOAT_EQ(light.angle, 60);
  EXPECT_NEAR(light.blend, 0.25, 1e-6);
}

}  // namespace
}  // namespace raykiln
