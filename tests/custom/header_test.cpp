#include <numeric>

#include "custom/kernel_fixture.h"
#include "scene/rig.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

/// One kernel answers all questions, so that it is compiled once. Each pixel gives its own answer.
constexpr const char* questions = R"(#include <raykiln.h>
kernel void render(write_only image2d_t frame, global float4* accumulator, global float4* splats, int sample, RK_SCENE, int question, float3 at) {
  RkScene scene = RK_OPEN_SCENE;
  const int2 pixel = rk_pixel();
  if (!rk_in_frame(&scene, pixel)) return;
  RkRandom random = rk_pixel_random(&scene, pixel, sample);
  const RkRay ray = question == 0 ? rk_ray(at - rk_scene_origin(&scene), make_float3(0.0f, 0.0f, -1.0f), RK_FAR) : rk_camera_ray(&scene, pixel, &random);
  const RkHit hit = rk_closest_hit(&scene, ray);
  RkSurface surface;
  if (rk_is_hit(hit)) surface = rk_surface(&scene, ray, hit);
  float3 answer = rk_splat3(0.0f);
  if (question == 0 && rk_is_hit(hit)) answer = make_float3(hit.distance, (float)rk_object_id(&surface), rk_transmittance(&scene, ray).y);
  if (question == 1 && rk_is_hit(hit)) {
    const RkPicturePoint now = rk_to_pixel(&scene, surface.position), last = rk_to_last_pixel(&scene, rk_last_position(&scene, &surface));
    answer = make_float3(last.point.x - now.point.x, last.point.y - now.point.y, (float)(now.pixel.x == pixel.x && now.pixel.y == pixel.y));
  }
  if (question == 2 && rk_is_hit(hit)) {
    const uint index = rk_triangle_index(&scene, &surface);
    const RkCorners corners = rk_triangle(&scene, index);
    const float3 blended = corners.positions[0] * (1.0f - hit.u - hit.v) + corners.positions[1] * hit.u + corners.positions[2] * hit.v;
    answer = make_float3(length(blended - surface.position) + length(rk_surface_at(&scene, index, hit.u, hit.v).position - surface.position),
                         corners.area * (float)rk_triangle_count(&scene), (float)(corners.object == surface.object));
  }
  if (question == 3) answer = rk_emit_light(&scene, &random).flux;
  if (question == 4) {
    const RkLightPoint point = rk_choose_light_point(&scene, make_float3(3.0f, 1.0f, 0.0f), &random);
    const RkLightSample light = rk_light_from(&scene, point, at);
    answer = light.weight * (fmax(light.direction.y, 0.0f) / point.probability);
  }
  if (question == 5) {
    const float3 p = make_float3(rk_random(&random), rk_random(&random), rk_random(&random)) * 200.0f - 100.0f, cells = rk_cell_noise(p);
    answer = make_float3(rk_fractal_noise(p, 3), rk_noise(p + 1e-3f) - rk_noise(p), cells.y - cells.x);
  }
  if (question == 6) {
    rk_splat(&scene, splats, make_int2(1, 0), make_float3(1.0f, 0.5f, 0.25f));
    rk_splat(&scene, splats, make_int2(-1, 1), rk_splat3(1.0f));
    answer = rk_splat3(pixel.x == 0 && sample == 1 ? at.x / (pixel.y == 0 ? at.x : 1.0f) / at.y : 1.0f);
  }
  rk_accumulate(&scene, frame, accumulator, answer);
})";

class KernelHeader : public KernelTest {
 protected:
  /// Two instances of a wall fill the view, in which a unit is 8 pixels. The second is mirrored.
  void start(const std::string& keys = "environment.color = 0", double far = 0) {
    folder.write("wall.obj", "v 0 -4 0\nv 4 -4 0\nv 4 4 0\nv 0 4 0\nf 1 2 3 4\n");
    scene = load({folder.write("scene.toml", fmt::format(R"({0}
        render.size = [32, 32]
        camera = {{ position = [{1}, 0, 5], target = [{1}, 0, 0], orthographic_height = 4 }}
        model = [{{ file = "wall.obj", position = [{1}, 0, 0] }}, {{ file = "wall.obj", position = [{1}, 0, 0], scale = [-1, 1, 1] }}]
        kernel.args = {{ question = 0, at = [0, 0, 0], splats.bytes_per_pixel = 16 }})",
                                                         keys, far)),
                  folder.write("questions.cl", questions)});
    for (Object& object : scene.objects) object.movable = true;
    renderer = make_custom_renderer(device(), scene);
  }

  Pixels ask(int question, dvec3 at = dvec3(0), int samples = 1, bool is_interactive = false) {
    scene.kernel.args.at("question").value = NumberArgument{{double(question)}};
    scene.kernel.args.at("at").value = NumberArgument{{at.x, at.y, at.z}};
    return draw(*renderer, scene,
                SampleRange{.region = {.size = scene.render.size}, .is_interactive = is_interactive},
                samples);
  }
  static auto is_near(vec3 expected, float tolerance = 1e-3f) {
    return testing::Truly([=](vec4 pixel) { return distance(vec3(pixel), expected) <= tolerance; });
  }
  static vec4 mean(const Pixels& pixels) {
    return std::accumulate(pixels.begin(), pixels.end(), vec4(0)) / float(pixels.size());
  }

  Scene scene;
  std::unique_ptr<CustomRenderer> renderer;
};
RAYKILN_ON_EVERY_DEVICE(KernelHeader);

TEST_P(KernelHeader, RaysFromTheWorldHitAFarScene) {
  start("", 100000);
  EXPECT_THAT(ask(0, {99999, 0, 3}), Each(vec4(3, 2, 0, 1)));
  EXPECT_THAT(renderer->warnings(), testing::IsEmpty());
  EXPECT_TRUE(renderer->uses_camera());

  scene.kernel = load({folder.write("lost.cl",
                                    "#include <raykiln.h>\nkernel void render(write_only image2d_t frame, "
                                    "RK_SCENE) { rk_ray(rk_splat3(1.0f), rk_splat3(1.0f), 1.0f); }")})
                     .kernel;
  renderer = make_custom_renderer(device(), scene);
  EXPECT_THAT(renderer->warnings(), ElementsAre(HasSubstr("rk_scene_origin")));
  EXPECT_FALSE(renderer->uses_camera());
}

TEST_P(KernelHeader, FindsWhereAPointWasAtTheLastLaunch) {
  start();
  Mesh rigged = *scene.objects[1].mesh;
  Rig rig{rigged.positions};
  for (size_t i = 0; i < rigged.positions.size(); ++i) {
    rig.skin.end_list();
    rig.shifts.add_list(std::vector<MorphShift>{{{0, 1, 0}, 0, vec4(0), vec4(0)}});
  }
  rigged.rig = std::make_shared<const Rig>(std::move(rig));
  scene.objects[1].mesh = std::make_shared<const Mesh>(std::move(rigged));
  scene.objects[1].pose.weights = {0};
  EXPECT_THAT(ask(1), Each(is_near({0, 0, 1})));

  scene.camera.position.x = scene.camera.target.x = 0.25;
  scene.objects[0].transform[3].y = -1;
  scene.objects[1].pose.weights = {0.5f};
  const Pixels moved = ask(1);
  EXPECT_THAT(moved[31], is_near({2, -8, 1}));
  EXPECT_THAT(moved[0], is_near({2, 4, 1}));

  scene.camera.position.x = scene.camera.target.x = 0;
  EXPECT_THAT(ask(1, dvec3(0), 2), Each(is_near({-1, 0, 1}))) << "the second sample follows the first";
}

TEST_P(KernelHeader, ListsTheTrianglesOfEveryInstance) {
  start();
  EXPECT_THAT(ask(2), Each(is_near({0, 16 * 4, 1})));
  scene.objects[0].visible = false;
  EXPECT_THAT(ask(2)[0], is_near({0, 16 * 2, 1}));
}

TEST_P(KernelHeader, EmitsThePowerOfAllLights) {
  start(R"(environment.color = 0
      light = [{ type = "point", position = [0, 2, 1], radius = 0.1, color = [1, 0, 0], intensity = 2 },
               { type = "rect", position = [0, 2, 1], size = [1, 3], color = [0, 1, 0], intensity = 2 },
               { type = "sun", direction = [0, -1, -1], color = [0, 0, 1], intensity = 2 }])");
  EXPECT_THAT(mean(ask(3, dvec3(0), 64)) / vec4(8 * M_PI, 6 * M_PI, 64 * M_PI, 1), is_near(vec3(1), 0.01f));
  start("environment.color = 0.5");
  EXPECT_NEAR(mean(ask(3)).x, 0.5 * 4 * M_PI * 32 * M_PI, 0.1);
}

TEST_P(KernelHeader, AStoredLightSampleServesAnotherPoint) {
  start(R"(environment.color = [0, 0, 1]
      light = [{ type = "point", position = [0, 2, 0], radius = 0.5, color = [1, 0, 0], intensity = 8 },
               { type = "sun", direction = [0, -1, -1], angle = 5, color = [0, 1, 0], intensity = 2 }])");
  EXPECT_THAT(mean(ask(4, dvec3(0), 256)), is_near({2, std::sqrt(2.0), M_PI}, 0.02f));
  start("environment.studio = 'tent'");
  const float here = mean(ask(4, dvec3(0), 16)).y;
  EXPECT_GT(here, 0.5f);
  EXPECT_EQ(mean(ask(4, dvec3(5), 16)).y, here);
}

TEST_P(KernelHeader, NoiseIsSmoothAndEven) {
  start();
  const Pixels pixels = ask(5);
  EXPECT_NEAR(mean(pixels).x, 0, 0.03);
  EXPECT_GT(std::ranges::max(pixels, {}, [](vec4 pixel) { return pixel.x; }).x, 0.3f);
  EXPECT_THAT(pixels, Each(testing::Truly([](vec4 pixel) {
                return std::abs(pixel.x) <= 1 && std::abs(pixel.y) < 0.01f && pixel.z >= 0;
              })));
}

TEST_P(KernelHeader, SplatsFromAllThreadsAndCountsNans) {
  start();
  EXPECT_EQ(ask(6, {1, 0, 0}, 2)[32], vec4(0.5, 0.5, 0.5, 1));
  EXPECT_EQ(renderer->non_finite_samples(), 32);
  const auto splats = find_memory(renderer->memory(), "splats")->buffer->read<vec4>();
  EXPECT_EQ(splats[1], vec4(2048, 1024, 512, 0));
  EXPECT_EQ(splats[31], vec4(0));
  EXPECT_TRUE(std::isinf(ask(6, {1, 0, 0}, 2, true)[32].x));
  EXPECT_TRUE(std::isnan(ask(6, {0, 1, 0}, 2, true)[0].x));
  EXPECT_EQ(renderer->non_finite_samples(), 1);
}

}  // namespace

}  // namespace raykiln
