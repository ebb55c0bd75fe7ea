#include <numeric>

#include "compute/source/private_names.h"
#include "core/resources.h"
#include "custom/kernel_fixture.h"
#include "render/feature_switches.h"
#include "render/path/path_tracer.h"
#include "render/upload/packed_shaders.h"

namespace raykiln {
namespace {

/// Both shaders have a helper, a macro and a type of the same names.
constexpr const char* stripes = R"(#include <raykiln.h>
#include "side.h"
typedef struct { float pick; } Choice;
static float3 pick(bool is_right, float3 left, float3 right) { return is_right ? right : left; }
void shade(const RkScene* scene, RkSurface* surface,
           float3 left,  // = (0.25, 0.5, 0.75) color
           int halves,   // = 1
           bool glows) { // = false
  const Choice choice = {0.5f * (float)halves};
  surface->base_color = pick(SIDE(rk_object_position(scene, surface)) > 0.0f, left, rk_splat3(choice.pick));
  if (glows) surface->emission = rk_splat3(2.0f);
})";
constexpr const char* broken = R"(#include <raykiln.h>
#define SIDE 0.0f
typedef int Choice;
static float pick(Choice zero) { return (float)zero / SIDE; }
void shade(const RkScene* scene, RkSurface* surface) { surface->roughness = pick(0); })";

class Shaders : public KernelTest {
 protected:
  /// A floor that fills the view from above, under a white sky. Another model lies out of sight.
  Scene floor_scene(const std::vector<std::string>& sets = {}, const std::vector<Path>& more = {}) {
    folder.write("stripes.cl", stripes);
    folder.write("broken.cl", broken);
    folder.write("side.h", "#pragma once\n#define SIDE(p) (p).x\n");
    std::vector<Path> inputs{folder.write("floor.toml", R"(render.size = [8, 8]
      camera = { position = [0, 1, 0], target = [0, 0, 0], up = [0, 0, -1] }
      environment.color = 1
      material = { floor = { specular = 0, shader = "stripes.cl" }, other.shader = "broken.cl" }
      model = [{ shape = "plane", scale = 4, material = "floor" }, { shape = "box", position = [0, -5, 0], material = "other" }])")};
    inputs.insert(inputs.end(), more.begin(), more.end());
    Scene scene = load(inputs, sets);
    scene.kernel.scene_without_consent.clear();
    return scene;
  }

  static vec3 mean_of_half(const Pixels& pixels, bool is_right) {
    vec3 sum(0);
    for (size_t i = 0; i < pixels.size(); ++i)
      if ((i % 8 >= 4) == is_right) sum += vec3(pixels[i]) / 32.f;
    return sum;
  }
};
RAYKILN_ON_EVERY_DEVICE(Shaders);

TEST_P(Shaders, ChangeThePathTracersSurfaces) {
  Scene scene = floor_scene();
  const auto renderer = make_renderer(device(), scene);
  const auto expect_halves = [&](const std::vector<std::string>& sets, vec3 left, vec3 right) {
    scene = floor_scene(sets);
    const Pixels pixels = draw(*renderer, scene, 4);
    EXPECT_LT(distance(mean_of_half(pixels, false), left), 1e-3f);
    EXPECT_LT(distance(mean_of_half(pixels, true), right), 1e-3f);
  };
  EXPECT_TRUE(renderer->is_quick_change(floor_scene({"material.floor.shader_args.left=1"})))
      << "arguments need no compiler";
  expect_halves({}, {0.25, 0.5, 0.75}, vec3(0.5));
  expect_halves({"material.floor.shader_args={left=0.125,halves=7}", "material.floor.shader_args.glows=true"},
                vec3(2.125), vec3(3));
  expect_halves({"model.plane.rotation=0,180,0"}, vec3(0.5), {0.25, 0.5, 0.75});
  expect_halves({"model.plane.material=other", "model.box.material=floor", "environment.color=0"}, {1, 0, 1},
                {1, 0, 1});

  scene.kernel.scene_without_consent = folder / "floor.toml";
  if (!device().info().is_gpu) {
    EXPECT_THAT(error_text([&] { draw(*renderer, scene); }), HasSubstr("--trust"));
  }
}

TEST_P(Shaders, ChangeEachMemberInTheWavefrontAsInTheLoop) {
  const Path shader = folder.write("all.cl", R"(#include <raykiln.h>
    void shade(const RkScene* scene, RkSurface* s) {
      const float3 a = rk_white_noise(s->position * 3.0f), b = rk_white_noise(s->position * 5.0f);
      s->base_color = a, s->emission = 0.1f * b, s->specular_color = b, s->sheen_color = a * b;
      s->normal += 0.2f * a, s->tangent += b, s->ior = 1.2f + a.y;
      s->metallic = a.x * b.x, s->roughness = 0.3f + 0.5f * b.y, s->specular = a.z, s->anisotropy = b.z;
      s->clearcoat = b.x, s->clearcoat_roughness = 0.3f + 0.5f * a.y, s->sheen_roughness = 0.3f + 0.5f * a.x;
      s->transmission = 0.5f * a.z * b.y;
    })");
  const Scene scene = floor_scene({"material.floor.shader=" + shader.string(), "render.size=[24,24]",
                                   "model.box={position=[0.6,0,0],scale=0.8,material='floor'}"});
  PathTracer loop(device(), scene, nullptr, Scheduling::loop),
      wavefront(device(), scene, nullptr, Scheduling::wavefront);
  const Pixels expected = draw(loop, scene), found = draw(wavefront, scene);
  // Rounding sends a rare path another way.
  size_t alike = 0;
  for (size_t i = 0; i < found.size(); ++i)
    alike += distance(found[i], expected[i]) < 2e-3f * length(expected[i]);
  EXPECT_GT(alike, 0.99 * 24 * 24);
  EXPECT_NE(found[0], found[20 * 24]);
}

TEST_P(Shaders, AreDraftedWithoutPhotonsAfterAnEdit) {
  if (device().info().compiler_blocks()) GTEST_SKIP() << "a draft would stall while the rest compiles";
  // Only photons can bring this lamp's light by the mirror.
  const auto scene_with = [&](const std::string& color) {
    const Path shader = folder.write(
        color + ".cl",
        "#include <raykiln.h>\nvoid shade(const RkScene* scene, RkSurface* s) { s->base_color = rk_splat3(" +
            color + "); }");
    return floor_scene({"material.floor.shader=" + shader.string(), "environment.color=0", "render.bounces=2",
                        "material.other={metallic=1,roughness=0,base_color=1}",
                        "material.other.shader=" + shader.string(),
                        "model.box={position=[0,2,0],scale=2,material='other'}",
                        "light.lamp={type='spot',position=[0,1.5,0],direction=[0,1,0],angle=60}"});
  };
  PathTracer tracer(device(), scene_with("1.0f"));
  const auto brightness = [&](const Scene& scene) {
    const auto frame = device().create_texture({.size = {8, 8, 1}});
    tracer.restart(scene, {.region = {{0, 0}, {8, 8}}, .is_interactive = true});
    tracer.advance({.paths = 64, .sample_limit = 1}, *frame);
    tracer.present(*frame);
    return mean_of_half(read_pixels(*frame), true).x;
  };
  const float first = brightness(scene_with("1.0f"));
  EXPECT_GT(first, 0.01f);
  const Scene edited = scene_with("0.5f");
  tracer.preparation_for(edited)();
  EXPECT_TRUE(tracer.is_quick_change(edited));
  EXPECT_EQ(brightness(edited), 0);
  while (!tracer.can_improve_draft()) {
  }
  EXPECT_NEAR(brightness(edited) / first, 0.25, 0.05);
  EXPECT_FALSE(tracer.can_improve_draft());
}

TEST_P(Shaders, ReachUsersKernelsAndNameTheirFaults) {
  const Path kernel = folder.write("albedo.cl", R"(#include <raykiln.h>
    static float3 shade(RkSurface surface) { return surface.base_color; }
    kernel void render(write_only image2d_t frame, global float4* accumulator, RK_SCENE) {
      RkScene scene = RK_OPEN_SCENE;
      if (!rk_in_frame(&scene, rk_pixel())) return;
      RkRandom random = rk_pixel_random(&scene, rk_pixel(), 0);
      const RkRay ray = rk_camera_ray(&scene, rk_pixel(), &random);
      const RkHit hit = rk_camera_hit(&scene, ray);
      rk_accumulate(&scene, frame, accumulator, rk_is_hit(hit) ? shade(rk_surface(&scene, ray, hit)) : rk_splat3(0.0f));
    })");
  EXPECT_EQ(draw(floor_scene({}, {kernel}))[0], vec4(0.25, 0.5, 0.75, 1));
  const Path faulty = folder.write(
      "faulty.cl",
      "#include <raykiln.h>\nvoid shade(const RkScene* scene, RkSurface* surface) {\n  no_such_name;\n}\n");
  EXPECT_THAT(error_text([&] { draw(floor_scene({"material.floor.shader=" + faulty.string()}, {kernel})); }),
              HasSubstr("faulty.cl:3"));

  // One scene has them all, so that they are compiled once.
  const std::vector<std::string> presets{"wood", "marble", "brushed-metal", "checker"};
  std::vector<std::string> sets{
      "material.floor.shader=" + (data_folder() / "kernels/templates/shader.cl").string(),
      "render.size=[32,32]", "camera.fov=110"};
  for (const std::string& name : presets)
    sets.insert(sets.end(),
                {fmt::format("material.{0}.preset={0}", name),
                 fmt::format("model.{0}={{shape='plane',position=[0,-1,0],material='{0}'}}", name)});
  Scene scene = floor_scene(sets, {kernel});
  const auto renderer = make_renderer(device(), scene);
  for (uint32_t material = 0; material < scene.materials.size(); ++material) {
    if (scene.materials[material].name == "other") continue;
    scene.objects[0].materials = {material};
    const Pixels pixels = draw(*renderer, scene);
    const auto [darkest, lightest] = std::ranges::minmax(pixels, {}, [](vec4 pixel) { return pixel.y; });
    EXPECT_GT(darkest.y, 0.01f) << scene.materials[material].name;
    EXPECT_GT(lightest.y, 1.1f * darkest.y) << scene.materials[material].name;
  }
}

TEST(ShaderSource, RenamesOnlyWhatItDeclares) {
  EXPECT_EQ(compute::with_private_names("\nenum { A, B = 2 }; const float x = 2 * M_PI, t[2] = {A};\nfloat "
                                        "uv(S* s) { return s->uv.x + sin(x); }",
                                        "_1"),
            "\nenum { A_1, B_1 = 2 }; const float x_1 = 2 * M_PI, t_1[2] = {A_1};\nfloat uv_1(S* s) { return "
            "s->uv.x + sin(x_1); }");
}

TEST(ShaderSource, CostsOtherScenesNothingAndCompilesAsCuda) {
  ScratchFolder folder;
  FileCache files;
  std::string text;
  for (const char* name : {"wood", "marble", "brushed-metal", "checker"})
    text +=
        fmt::format("material.{0}.preset = '{0}'\nmodel.{0} = {{ shape = 'box', material = '{0}' }}\n", name);
  const Scene scene = SceneAssembler(files).assemble(describe_scene({folder.write("a.toml", text)})).scene;
  EXPECT_EQ(shader_source({.materials = {Material()}}), "");
  EXPECT_TRUE(scene.kernel.scene_without_consent.empty());
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  for (const char* entry :
       {"entry/wavefront_shade.cl", "entry/wavefront_shaders.cl", "entry/trace_photons.cl"})
    EXPECT_EQ(
        compute::compile_cuda({.resource = entry, .defines = feature_switches(scene, {}), .fast_math = true})
            .log,
        "");
}

}  // namespace

}  // namespace raykiln
