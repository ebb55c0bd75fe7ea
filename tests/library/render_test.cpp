#include <raykiln/render.h>

#include <numbers>
#include <thread>

#include "core/resources.h"
#include "library/fixture.h"
#include "support/scratch_folder.h"

namespace host {
namespace {

using render::Image;
using render::Scene;
using render::Session;
using testing::FloatNear;

using Render = OnEachDevice;
ON_EACH_DEVICE(Render);

constexpr float square_corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
constexpr uint32_t square_triangles[] = {0, 1, 2, 0, 2, 3};
constexpr render::Mesh square{square_corners, square_triangles};

/// A matte square in the dark, which fills the middle half of the image each way.
Scene square_scene() {
  Scene scene;
  scene.add_mesh("wall", square);
  scene.set("material.wall.specular", 0);
  scene.set("material.wall.base_color", {0.8, 0.4, 0.2});
  scene.set("environment.color", 0);
  scene.set("camera.position", {0, 0, 3});
  scene.set("camera.target", std::array{0.0f, 0.0f, 0.0f});
  scene.set("camera.orthographic_height", 4);
  scene.set("render.size", "16x16");
  scene.set("render.spp", 16);
  return scene;
}

std::vector<float> pixel(const Image& image, const std::string& name, int x = 8, int y = 8) {
  const render::Layer& layer = image.layers.at(name);
  const auto first = layer.values.begin() + (y * image.width + x) * layer.channels;
  return {first, first + layer.channels};
}

auto is_near(const std::vector<float>& values, float tolerance = 1e-3f) {
  return testing::Pointwise(FloatNear(tolerance), values);
}

TEST_P(Render, ASessionFollowsTheChangesOfABuiltScene) {
  Scene scene = square_scene();
  Session session(scene, id);
  EXPECT_THAT(pixel(session.render(), "color"), is_near({0, 0, 0, 1}));

  // Under an irradiance of pi, a matte surface has the radiance of its colour.
  scene.add_light("key", {{"type", "sun"}, {"direction", {0, 0, -1}}, {"intensity", std::numbers::pi}});
  const Image lit = session.render({.aovs = {"albedo", "normal", "depth"}});
  EXPECT_TRUE(lit.is_complete);
  EXPECT_EQ(lit.samples, 16);
  EXPECT_THAT(pixel(lit, "color"), is_near({0.8, 0.4, 0.2, 1}));
  EXPECT_THAT(pixel(lit, "albedo"), is_near({0.8, 0.4, 0.2}));
  EXPECT_THAT(pixel(lit, "normal"), is_near({0, 0, 1}));
  EXPECT_THAT(pixel(lit, "depth"), is_near({3}));

  scene.add_material("lamp", {{"emission", {1, 2, 3}}, {"base_color", 0}, {"specular", 0}});
  scene.add_mesh("tile", square, {{"scale", 0.5}, {"position", {-1.5, 1.5, 0}}, {"material", "lamp"}});
  EXPECT_THAT(pixel(session.render(), "color", 2, 2), is_near({1, 2, 3, 1}));

  std::vector<float> lowered(std::begin(square_corners), std::end(square_corners));
  for (size_t y = 1; y < lowered.size(); y += 3) lowered[y] -= 6;
  scene.add_mesh("tile", {lowered, square_triangles});
  const Image moved = session.render();
  EXPECT_THAT(pixel(moved, "color", 2, 2), is_near({0, 0, 0, 1}));
  EXPECT_THAT(pixel(moved, "color", 2, 14), is_near({1, 2, 3, 1}));

  scene.remove("model.tile");
  scene.remove("light.key");
  const Image wide = session.render({.size = {32, 16}, .spp = 2});
  EXPECT_EQ(wide.layers.at("color").values.size(), 32 * 16 * 4);
  EXPECT_EQ(wide.samples, 2);
  EXPECT_THAT(pixel(wide, "color", 10, 14), is_near({0, 0, 0, 1}));
  EXPECT_THAT(pixel(wide, "color", 16, 8), is_near({0, 0, 0, 1}));
  EXPECT_THAT(scene.bounds().value_or(render::Bounds()).high, ElementsAre(1, 1, 0));
}

TEST_P(Render, DenoisesAndWritesFiles) {
  const raykiln::ScratchFolder folder;
  Session session(Scene(raykiln::data_folder() / "scenes/cornell-box.toml"), id);
  const auto error_of = [reference = session.render({.size = {48, 48}, .spp = 256})](const Image& image) {
    const std::vector<float>&a = image.layers.at("color").values, &b = reference.layers.at("color").values;
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) sum += std::abs(std::min(a[i], 1.0f) - std::min(b[i], 1.0f));
    return sum;
  };
  const Image noisy = session.render({.size = {48, 48}, .spp = 4});
  const Image clean = session.render({.size = {48, 48},
                                      .spp = 4,
                                      .denoiser = render::Denoiser::builtin,
                                      .outputs = {folder / "a.png", folder / "a.exr"}});
  EXPECT_LT(error_of(clean), 0.8 * error_of(noisy));
  EXPECT_THAT(raykiln::read_file(folder / "a.png"), testing::StartsWith("\x89PNG"));
  EXPECT_THAT(raykiln::read_file(folder / "a.exr"), HasSubstr("raykiln.denoiser"));
  EXPECT_THAT(failure([&] { session.render({.outputs = {folder / "absent/a.png"}}); }),
              HasSubstr("cannot write"));
}

TEST_P(Render, ReportsProgressAndStops) {
  Scene scene = square_scene();
  scene.set("environment.color", 1);
  Session session(scene, id);
  std::stop_source stop;
  render::Options options{.size = {256, 256}, .spp = 1 << 24, .stop = stop.get_token()};
  options.on_progress = [&, caller = std::this_thread::get_id()](const render::Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    if (progress.samples > 0) stop.request_stop();
  };
  const Image stopped = session.render(options);
  EXPECT_FALSE(stopped.is_complete);
  EXPECT_GT(stopped.samples, 0);
  EXPECT_THAT(pixel(stopped, "color", 0, 0), is_near({1, 1, 1, 1}));

  options.stop = {};
  options.on_progress = [](const render::Progress&) { throw std::logic_error("the host's own"); };
  EXPECT_EQ(failure<std::logic_error>([&] { session.render(options); }), "the host's own");
  EXPECT_TRUE(session.render({.spp = 1 << 24, .time_limit = 0.05}).is_complete);
}

TEST(Scenes, SayWhatIsWrongAndStayAsTheyWere) {
  if (device_id("cpu").empty()) GTEST_SKIP() << "no cpu device";
  Scene scene = square_scene();
  EXPECT_THAT(failure([&] { Scene("absent.glb"); }), HasSubstr("absent.glb"));
  EXPECT_THAT(failure([&] { scene.add_model("wall", "absent.glb"); }), HasSubstr("absent.glb"));
  EXPECT_THAT(failure([&] { scene.set("camera.fvo", 30); }), HasSubstr("did you mean \"fov\""));
  EXPECT_THAT(failure([&] { scene.set("light.stray.intensity", -1); }), HasSubstr("expected a number"));
  EXPECT_THAT(failure([&] {
                scene.add_light("stray", {{"type", "sun"}, {"color", "red"}});
              }),
              HasSubstr("expected"));
  EXPECT_THAT(failure([&] { scene.add_material(""); }), HasSubstr("empty"));
  EXPECT_THAT(failure([&] { scene.remove("light.stray"); }), HasSubstr("light.stray"));
  EXPECT_THAT(failure([&] { scene.remove("camera"); }), HasSubstr("expected model.NAME"));

  const auto refusal = [&](const render::Mesh& mesh) {
    return failure([&] { scene.add_mesh("wall", mesh); });
  };
  EXPECT_THAT(refusal({}), HasSubstr("mesh \"wall\": triangles has 0 indices"));
  EXPECT_THAT(refusal({square_corners, std::array{0u, 1u, 4u}}),
              HasSubstr("index 4, but there are 4 vertices"));
  EXPECT_THAT(refusal({square.positions.first(11), square_triangles}), HasSubstr("positions has 11 numbers"));
  EXPECT_THAT(refusal({square_corners, square_triangles, square.positions.first(3)}),
              HasSubstr("normals has 3"));
  EXPECT_THAT(refusal({std::array<float, 12>{0, 0, 0, NAN}, square_triangles}), HasSubstr("nan at vertex 1"));

  EXPECT_THAT(failure([&] { Session(scene, "opencl:99"); }), HasSubstr("no such device"));
  Session session(scene, "cpu");
  EXPECT_THAT(failure([&] { session.render({.size = {0, 4}}); }), HasSubstr("render.size"));
  EXPECT_THAT(failure([&] { session.render({.aovs = {"dept"}}); }), HasSubstr("did you mean \"depth\""));
  scene.set("material.wal.metallic", 1);
  EXPECT_THAT(failure([&] { session.render(); }), HasSubstr("did you mean \"wall\""));
  scene.remove("material.wal");
  const Image image = session.render({.aovs = {"depth"}});
  EXPECT_THAT(pixel(image, "color"), is_near({0, 0, 0, 1}));
  EXPECT_THAT(pixel(image, "depth"), is_near({3}));
}

TEST(Scenes, RunAStrangersKernelOnACpuOnlyWithConsent) {
  if (device_id("cpu").empty()) GTEST_SKIP() << "no cpu device";
  const raykiln::ScratchFolder folder;
  const auto kernel = folder.write("fill.cl", R"(kernel void render(write_only image2d_t frame, float level) {
    write_imagef(frame, (int2)(get_global_id(0), get_global_id(1)), (float4)(level));
  })");
  const auto file = folder.write("scene.toml", "kernel = { file = 'fill.cl', args = { level = 0.5 } }");
  const render::Options small{.size = {16, 16}, .spp = 1};
  EXPECT_THAT(failure([&] { Session(Scene(file), "cpu").render(small); }), HasSubstr("Trust::all"));
  EXPECT_EQ(pixel(Session(Scene(file, render::Trust::all), "cpu").render(small), "color")[0], 0.5f);

  // Naming the kernel is consent too.
  Scene named({file, kernel});
  Session session(named, "cpu");
  named.set("kernel.args.level", 0.25);
  EXPECT_EQ(pixel(session.render(small), "color")[0], 0.25f);
}

std::vector<float> floats_of(const render::Array& array, size_t count) {
  std::vector<float> values(count);
  array.read(std::as_writable_bytes(std::span(values)));
  return values;
}

TEST_P(Render, ViewsAndRaysGiveArraysWhereverTheyStay) {
  Session session(square_scene(), id);
  for (const bool stays_on_device : {false, true}) {
    const render::Views views{.cameras = {{.position = {0, 0, 2}}, {.position = {0, 0, 5}}},
                              .stays_on_device = stays_on_device};
    const auto images = session.render_views(views, {.size = {1, 1}, .aovs = {"depth"}});
    if (!images) FAIL();
    const render::Array depths = images->layers().at("depth");
    EXPECT_THAT(depths.shape(), ElementsAre(2, 1, 1));
    EXPECT_EQ(depths.cuda_device().has_value(), stays_on_device && device().info().api == compute::Api::cuda);
    EXPECT_THAT(floats_of(depths, 2), ElementsAre(FloatNear(2, 1e-5f), FloatNear(5, 1e-5f)));

    constexpr float origins[] = {0, 0, 3, 9, 0, 3}, down[] = {0, 0, -2};
    const auto hits =
        session.cast({.origins = {origins}, .directions = {down}, .stays_on_device = stays_on_device});
    if (!hits) FAIL();
    EXPECT_THAT(floats_of(hits->at("distance"), 2), ElementsAre(FloatNear(3, 1e-5f), INFINITY));
    EXPECT_THAT(failure([&] {
                  session.cast({{std::span(origins).first(4)}, {down}});
                }),
                HasSubstr("three for"));
  }
  const std::stop_source stop;
  std::stop_source(stop).request_stop();
  EXPECT_FALSE(session.render_views({}, {.stop = stop.get_token()}));
}

TEST(Scenes, GiveTheBoundsOfModelsAndNameOneThatIsDamaged) {
  const raykiln::ScratchFolder folder;
  Scene scene;
  EXPECT_FALSE(scene.bounds());
  scene.add_model("part", folder.write("a.stl", one_triangle_stl), {{"scale", 2}});
  EXPECT_THAT(scene.bounds().value_or(render::Bounds()).high, ElementsAre(2, 4, 0));
  EXPECT_THAT(failure([&] { scene.add_model("bad", folder.write("a.dae", "<COLLADA")); }),
              HasSubstr("a.dae"));
}

}  // namespace
}  // namespace host
