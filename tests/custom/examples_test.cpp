#include <numeric>

#include "core/resources.h"
#include "custom/kernel_fixture.h"
#include "render/feature_switches.h"

namespace raykiln {
namespace {

Path example(const char* name) { return data_folder() / "kernels/examples" / name; }

vec4 mean_of(const Pixels& pixels) {
  return std::accumulate(pixels.begin(), pixels.end(), vec4(0)) / float(pixels.size());
}

/// The complete kernels in a page of the manual.
std::vector<std::string> kernels_in(const char* page) {
  const std::string text = read_file(data_folder() / "docs" / page);
  std::vector<std::string> kernels;
  for (size_t begin = 0; (begin = text.find("```c\n", begin)) != std::string::npos;) {
    begin += 5;
    const std::string block = text.substr(begin, text.find("```", begin) - begin);
    if (block.ends_with("\n}\n")) kernels.push_back(block);
  }
  return kernels;
}

class Examples : public KernelTest {
 protected:
  /// A grey floor, seen from above so that it fills the image, under a white sky.
  Scene floor_scene(const Path& kernel, const std::vector<std::string>& sets = {}) {
    folder.write("floor.obj", "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nf 1 2 3 4\n");
    return load({folder.write("floor.toml", R"(render.size = [16, 16]
      camera = { position = [0, 1, 0], target = [0, 0, 0], up = [0, 0, -1] }
      environment.color = [1, 1, 1]
      material.grey = { base_color = [0.5, 0.5, 0.5], specular = 0 }
      model = [{ file = "floor.obj", material = "grey" }])"),
                 kernel},
                sets);
  }

  Scene box_scene(const Path& kernel, std::vector<std::string> sets = {}) {
    sets.emplace_back("render.size=[16,16]");
    return load({data_folder() / "scenes/cornell-box.toml", kernel}, sets);
  }

  static constexpr int side = 32;
  Pixels draw_plain(const Path& input, std::vector<std::string> sets = {}, int samples = 1) {
    sets.push_back(fmt::format("render.size=[{0},{0}]", side));
    return draw(load({input}, sets), samples);
  }
};
RAYKILN_ON_EVERY_DEVICE(Examples);

TEST_P(Examples, TheMarcherShowsItsSculptureInItsGlaze) {
  if (GetParam() == DeviceSlot::cuda) GTEST_SKIP() << "plain OpenCL";
  const Pixels pixels = draw_plain(example("sdf.cl"), {"kernel.args.glaze=[0,1,0,1]"});
  const auto green =
      std::count_if(pixels.begin(), pixels.end(), [](vec4 pixel) { return pixel.y > 2 * pixel.z; });
  EXPECT_THAT(green, AllOf(testing::Gt(pixels.size() / 10), testing::Lt(pixels.size() / 2)));
  EXPECT_GT(pixels[0].z, pixels[0].x) << "the sky is blue";
}

TEST_P(Examples, TheCloudHidesTheSkyBehindIt) {
  if (GetParam() == DeviceSlot::cuda) GTEST_SKIP() << "plain OpenCL";
  const Pixels cloud = draw_plain(example("volume.toml")),
               clear = draw_plain(example("volume.toml"), {"kernel.args.thickness=0"});
  constexpr int centre = side * side / 2 + side / 2;
  EXPECT_GT(cloud[centre].x, 2 * clear[centre].x);
  EXPECT_EQ(cloud[0], clear[0]);
}

TEST_P(Examples, TheBlurSpreadsAPointIntoAGaussian) {
  if (GetParam() == DeviceSlot::cuda) GTEST_SKIP() << "plain OpenCL";
  EXPECT_GT(mean_of(draw_plain(example("blur.toml"))).z, 0.1f);
  std::string point(size_t(side) * side, '\0');
  constexpr int centre = 16 * side + 16;
  point[centre] = '\xff';
  const Path photo = folder.write("point.pgm", fmt::format("P5 {0} {0} 255\n", side) + point);
  const Pixels pixels = draw_plain(example("blur.toml"),
                                   {"kernel.args.photo.texture=" + photo.string(), "kernel.args.radius=3"});
  EXPECT_NEAR(mean_of(pixels).x * side * side, 1, 1e-5);
  EXPECT_NEAR(pixels[centre + 1].x / pixels[centre].x, std::exp(-0.5), 1e-5);
  EXPECT_NEAR(pixels[centre - 2 * side].x / pixels[centre].x, std::exp(-2.0), 1e-5);
}

TEST_P(Examples, TheCudaSpheresTakeTheirTint) {
  if (GetParam() != DeviceSlot::cuda) GTEST_SKIP() << "plain CUDA";
  const Pixels pixels = draw_plain(example("spheres.cu"), {"kernel.args.tint=[0,1,0,1]"}, 16);
  const vec4 left = pixels[14 * side + 8], right = pixels[12 * side + 24];
  EXPECT_EQ(left.x, 0);
  EXPECT_GT(left.y, 0.3f);
  EXPECT_GT(right.x, 0.3f);
}

TEST_P(Examples, OcclusionIsNoneOnAFloorAndNearlyAllInABox) {
  EXPECT_THAT(draw(floor_scene(example("ao.cl")), 4), Each(vec4(1)));
  const Scene box =
      box_scene(example("ao.cl"), {"kernel.args.reach=10", "kernel.args.shadow=[0,0,0,1]", "camera.fov=25"});
  const auto renderer = make_renderer(device(), box);
  EXPECT_THAT(mean_of(draw(*renderer, box, 8)).x, AllOf(testing::Gt(0.05f), testing::Lt(0.4f)));
  EXPECT_EQ(renderer->stats().rays, 2 * 8 * 16 * 16);
  EXPECT_NE(draw(*renderer, box, SampleRange{{.size = {16, 16}}, 8}, 8), draw(*renderer, box, 8))
      << "two parts took the same samples";
}

TEST_P(Examples, ThePathTracerGivesClosedFormRadiance) {
  EXPECT_NEAR(mean_of(draw(floor_scene(example("path.cl")), 64)).y, 0.5, 0.005);
  const Scene sunny = floor_scene(example("path.cl"), {"environment.color=[0,0,0]", "light.a.type=sun",
                                                       "light.a.direction=[0,-1,0]", "light.a.intensity=3"});
  EXPECT_NEAR(mean_of(draw(sunny, 4)).y, 0.5 * 3 / M_PI, 1e-4);
}

TEST_P(Examples, ThePathTracerAgreesWithTheBuiltInOne) {
  const Path file = folder.write("glass.toml", R"(render = { size = [16, 16], caustics = "paths" }
      camera = { position = [0, 1, 3], target = [0, 0.5, 0] }
      film.transparent = true
      environment.color = 0.2
      material.tea = { preset = "glass", attenuation_color = [0.8, 0.4, 0.1], attenuation_distance = 0.5 }
      material.wall = { base_color = 0.8 }
      model = [{ shape = "sphere", material = "tea" }, { shape = "box", material = "wall", scale = 6, position = [0, -5, -4] }]
      light = [{ type = "point", position = [0.8, 1.2, 0], radius = 0.3, intensity = 2 },
               { type = "rect", position = [-1, 1, 0], direction = [1, 0, -1], size = 0.6, intensity = 4 }])");
  std::unique_ptr<Renderer> own, built_in;
  for (const char* bounces : {"render.bounces=1", "render.bounces=6"}) {
    const Scene mine = load({file, example("path.cl")}, {bounces});
    Scene theirs = load({file}, {bounces});
    if (!own) own = make_renderer(device(), mine);
    if (!built_in) built_in = make_renderer(device(), theirs);
    const Pixels found = draw(*own, mine, 1024);
    EXPECT_EQ(found[0].a, 0);
    // Where glass shows no backdrop.
    const auto lower = [](const Pixels& all) { return mean_of({all.begin() + 128, all.end()}); };
    const vec4 expected = lower(draw(*built_in, theirs, 1024));
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(lower(found)[c] / expected[c], 1, 0.02) << bounces << c;
  }
}

TEST_P(Examples, TheLightTracerAgreesWithThePathTracer) {
  for (const char* lens : {"camera.aperture=0", "camera.aperture=0.3", "camera.orthographic_height=1.5"}) {
    const vec4 found = mean_of(
        draw(box_scene(example("light-tracer.cl"), {"kernel.threads=1024", "camera.fov=20", lens}), 256));
    const vec4 expected = mean_of(draw(box_scene(example("path.cl"), {"camera.fov=20", lens}), 512));
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(found[c] / expected[c], 1, 0.01) << lens;
  }
}

TEST_P(Examples, RestirKeepsItsGainAndItsBrightnessInMotion) {
  Scene scene = floor_scene(example("restir.cl"), {"environment.color=0", "render.size=[48,48]",
                                                   "kernel.args.candidates=1", "kernel.args.radius=4"});
  // Most face away, which the light tree does not know.
  for (int i = 0; i < 16; ++i)
    scene.lights.push_back({.type = LightType::spot,
                            .position = {0.1 * (i % 4), 2, 0.1 * (i >> 2)},
                            .direction = {0, i % 8 == 0 ? -1 : 1, 0},
                            .angle = 120,
                            .id = Id(i + 1)});
  Scene plain = scene;
  plain.kernel.args["taps"].value = NumberArgument{{0}};
  const auto renderer = make_renderer(device(), scene);
  Pixels found;
  vec4 sum(0);
  constexpr int frames = 256;
  for (int frame = 0; frame < frames; ++frame) {
    scene.camera.up = {std::sin(0.1 * frame), 0, std::cos(0.1 * frame)};
    sum += mean_of(found = draw(*renderer, scene));
  }
  plain.camera = scene.camera;
  const Pixels single = draw(*renderer, plain), truth = draw(*renderer, plain, 1024);
  const auto error = [&](const Pixels& image) {
    return std::inner_product(image.begin(), image.end(), truth.begin(), 0.0, std::plus(),
                              [](vec4 a, vec4 b) { return std::pow(a.y - b.y, 2); });
  };
  EXPECT_LT(error(found), error(single) / 10);
  EXPECT_NEAR(sum.y / frames / mean_of(truth).y, 1, 0.02);
}

TEST_P(Examples, TheBakerFindsTheOcclusionOfASphere) {
  const Scene scene = load({folder.write("ball.toml", R"(render.size = [33, 33]
      model = [{ shape = "plane", scale = 3.3 }, { shape = "sphere", position = [1, 0.5, 0] }]
      kernel.args.reach = 10)"),
                            example("bake-ao.cl")});
  const auto renderer = make_custom_renderer(device(), scene);
  const Pixels texels = draw(*renderer, scene, 256);
  EXPECT_FALSE(renderer->uses_camera());
  // A sphere of radius r, whose centre is h high and d away, hides r^2 h / d^3.
  EXPECT_NEAR(texels[16 * 33 + 26].x, 0.75, 0.01);
  EXPECT_NEAR(texels[16 * 33 + 16].x, 1 - 0.25 / std::pow(2, 1.5), 0.01);
  EXPECT_GT(texels[0].x, 0.98f);
}

TEST_P(Examples, PaintStaysAndFades) {
  const Scene scene =
      load({example("paint.toml")},
           {"render.size=[32,32]", "kernel.args={fountain=false,swirl=0,fading=0.05,brush=3}"});
  const auto renderer = make_renderer(device(), scene);
  const Pixels painted = draw(*renderer, scene, 1, {.mouse = {8.5f, 4.5f, 1, 0}}),
               later = draw(*renderer, scene, 2);
  EXPECT_NEAR(painted[4 * 32 + 8].x, 1, 1e-5);
  EXPECT_EQ(painted[4 * 32 + 12], vec4(0, 0, 0, 1));
  EXPECT_NEAR(later[4 * 32 + 8].x, 0.95 * 0.95, 1e-4);
  EXPECT_EQ(draw(*renderer, scene, 1, {.mouse = {8.5f, 4.5f, 0, 1}})[4 * 32 + 8].x, 0);
}

TEST_P(Examples, TheTunnelMovesAndFollowsTheMouse) {
  const Scene scene = load({example("shadertoy.toml")}, {"render.size=[32,32]"});
  const auto renderer = make_renderer(device(), scene);
  const Pixels start = draw(*renderer, scene), turned = draw(*renderer, scene, 1, {.mouse = {20, 6, 1, 0}});
  EXPECT_LT(luminance(start[16 * 32 + 16]), 1e-3f) << "its far end";
  EXPECT_GT(luminance(mean_of(start)), 0.05f);
  EXPECT_LT(distance(turned[6 * 32 + 12], start[16 * 32 + 8]), 1e-3f);
  EXPECT_GT(distance(draw(*renderer, scene, 1, {.time = 1})[16 * 32 + 4], start[16 * 32 + 4]), 0.01f);
}

TEST_P(Examples, TheTemplatesDrawSomething) {
  const Path templates = data_folder() / "kernels/templates";
  EXPECT_NEAR(mean_of(draw(floor_scene(templates / "scene.cl", {"environment.color=0"}))).y, 0.05, 1e-5);
  const vec4 cloud = mean_of(draw_plain(templates / "picture.cl"));
  EXPECT_NEAR(cloud.y / cloud.x, 0.45, 1e-4);
}

TEST_P(Examples, AccumulatingDoesNotDrift) {
  const Path kernel = folder.write("sum.cl", R"(#include <raykiln.h>
    kernel void render(write_only image2d_t frame, global float4* accumulator, RK_SCENE) {
      RkScene scene = RK_OPEN_SCENE;
      if (!rk_in_frame(&scene, rk_pixel())) return;
      for (int i = 0; i < 1 << 21; ++i) rk_accumulate(&scene, frame, accumulator, rk_splat3(0.3f));
    })");
  EXPECT_NEAR(draw(floor_scene(kernel, {"render.size=[1,1]"}))[0].x, 0.3, 1e-5);
}

TEST_P(Examples, TheBuiltInKernelsRunByName) {
  const auto draw_floor = [&](const char* name, const std::vector<std::string>& sets = {}) {
    Scene scene = floor_scene(example("ao.cl"), sets);
    scene.kernel.name = name;
    scene.kernel.file.clear();
    return mean_of(draw(scene));
  };
  EXPECT_EQ(draw_floor("ao"), vec4(1));
  EXPECT_LT(distance(draw_floor("normals"), vec4(0.5f, 1, 0.5f, 1)), 1e-4f);
  EXPECT_GT(draw_floor("heat", {"kernel.args.most=16"}).x, draw_floor("heat").x);
  EXPECT_NEAR(draw_floor("whitted", {"kernel.args.ambient=0.6"}).y -
                  draw_floor("whitted", {"kernel.args.ambient=0.2"}).y,
              0.4 * 0.5, 1e-4);
}

TEST_P(Examples, EveryKernelOfTheManualDrawsAnImage) {
  const std::vector<std::string> kernels = kernels_in("tutorial.md");
  ASSERT_EQ(kernels.size(), 4);
  for (const std::string& source : kernels) {
    const Scene scene = box_scene(folder.write("mine.cl", source));
    if (scene.kernel.plain && GetParam() == DeviceSlot::cuda) continue;
    const Pixels pixels = draw(scene, 2);
    EXPECT_GT(luminance(mean_of(pixels)), 0.02f) << source;
    EXPECT_NE(pixels[10 * 16 + 8], pixels[10 * 16 + 1]) << source;
  }
}

TEST(ExampleSources, AreAsShortAsPromised) {
  for (const auto& [name, limit] : {std::pair{"ao.cl", 25},
                                    {"path.cl", 60},
                                    {"restir.cl", 120},
                                    {"light-tracer.cl", 60},
                                    {"bake-ao.cl", 80},
                                    {"paint.cl", 50},
                                    {"shadertoy.cl", 50}}) {
    const std::string text = read_file(example(name));
    EXPECT_LE(std::count(text.begin(), text.end(), '\n'), limit) << name;
  }
}

TEST(ExampleSources, CompileAsCuda) {
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  Defines switches = feature_switches(false);
  switches[instance_switch] = switches["RK_HAS_LAUNCH"] = "1";
  const compute::ProgramSource sources[] = {
      {.file = example("spheres.cu")},   {.resource = "entry/frame_tools.cl"},
      {.file = example("ao.cl")},        {.file = example("path.cl")},
      {.file = example("restir.cl")},    {.file = example("light-tracer.cl")},
      {.file = example("bake-ao.cl")},   {.file = example("paint.cl")},
      {.file = example("shadertoy.cl")}, {.resource = "entry/memory_view.cl"},
      {.resource = "entry/guards.cl"}};
  for (compute::ProgramSource source : sources) {
    source.defines = switches;
    source.fast_math = source.wants_bands = true;
    const compute::CompiledCuda compiled = compute::compile_cuda(source);
    EXPECT_EQ(compiled.log, "");
    if (!source.file.empty()) {
      EXPECT_EQ(compiled.signatures.back().find("frame")->kind, compute::ParameterKind::written_image);
    }
  }
}

}  // namespace
}  // namespace raykiln
