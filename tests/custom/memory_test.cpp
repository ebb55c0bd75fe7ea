#include "custom/kernel_fixture.h"
#include "support/npy_bytes.h"

namespace raykiln {
namespace {

class KernelMemory : public KernelTest {
 protected:
  void start(const std::string& source, const std::string& keys, const std::vector<std::string>& sets = {}) {
    scene = load_kernel(source, "render.size = [4, 2]\n" + keys, sets);
    renderer = make_custom_renderer(device(), scene);
  }
  vec4 first_pixel(int samples = 1, bool forgets = false) {
    return draw(*renderer, scene,
                SampleRange{.region = {.size = scene.render.size}, .frame = 7, .forgets = forgets},
                samples)[0];
  }
  template <class Number>
  std::vector<Number> contents(const char* key) const {
    const std::string bytes = read_memory({find_memory(renderer->memory(), key), 1});
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), bytes.size());
    return numbers;
  }

  Scene scene;
  std::unique_ptr<CustomRenderer> renderer;
};
RAYKILN_ON_EVERY_DEVICE(KernelMemory);

constexpr const char* counting = R"(
// @pass { threads = 1000, once = true }
kernel void prepare(uint rk_threads, global uint* starts) {  // = { bytes = 4, keep = true }
  if (get_global_id(0) < rk_threads) atomic_inc(starts);
}
// @pass
kernel void count(write_only image2d_t frame, write_only image2d_t extra, int rk_frame, int rk_launch, int2 rk_size_extra,
                  read_only image2d_t rk_last_frame, sampler_t rk_last_frame_sampler, global float* counts, ulong rk_bytes_counts) {
  if (get_global_id(0) > 0 || get_global_id(1) > 0) return;
  const float4 last = read_imagef(rk_last_frame, rk_last_frame_sampler, make_float2(0.125f, 0.25f));
  write_imagef(frame, make_int2(0, 0), make_float4(++counts[0], last.y + 1.0f, (float)rk_launch, (float)rk_frame));
  write_imagef(extra, make_int2(0, 0), make_float4((float)rk_size_extra.x, (float)rk_size_extra.y, (float)rk_bytes_counts, 1.0f));
})";

TEST_P(KernelMemory, LastsThroughRestartsOnlyIfItIsKept) {
  start(counting, "kernel.args.counts = { bytes = 8 }");
  EXPECT_TRUE(renderer->plan().remembers());
  EXPECT_FALSE(renderer->uses_camera());
  EXPECT_EQ(first_pixel(3), vec4(3, 3, 2, 7));
  EXPECT_EQ(first_pixel(2), vec4(2, 5, 4, 7));
  EXPECT_THAT(contents<uint32_t>("starts"), ElementsAre(2000));
  EXPECT_EQ(contents<vec4>("extra")[0], vec4(4, 2, 8, 1));
  device().finish();
  EXPECT_EQ(renderer->pass_times().at(0).launches, 2);
  EXPECT_EQ(renderer->pass_times().at(1).launches, 5);
  EXPECT_GT(renderer->pass_times().at(1).seconds, 0);

  scene.kernel.args.at("counts").options.keeps = true;
  scene.camera.position.x += 1;
  EXPECT_EQ(first_pixel(2), vec4(4, 7, 6, 7));
  renderer->replace_program(device().build(renderer->source()));
  EXPECT_EQ(first_pixel(), vec4(5, 8, 7, 7));
  EXPECT_EQ(first_pixel(1, true), vec4(1, 1, 0, 7));
  EXPECT_THAT(contents<uint32_t>("starts"), ElementsAre(1000));
}

TEST_P(KernelMemory, GoesOnFromASavedState) {
  start(counting, "kernel.args = { counts = { bytes = 8 }, extra.size = [3, 5] }");
  const SampleRange range{.region = {.size = scene.render.size}};
  const auto frame = device().create_texture({.size = {scene.render.size, 1}});
  first_pixel(3);
  const std::string state = renderer->save_state(*frame);
  renderer = make_custom_renderer(device(), scene);
  renderer->restart(scene, range);
  renderer->load_state(3, state, *frame);
  EXPECT_EQ(contents<vec4>("extra")[0], vec4(3, 5, 8, 1));
  renderer->advance({.paths = 1000, .sample_limit = 4}, *frame);
  renderer->present(*frame);
  EXPECT_EQ(read_pixels(*frame)[0], vec4(4, 4, 3, 0));
  EXPECT_THAT(contents<uint32_t>("starts"), ElementsAre(1000));
}

TEST_P(KernelMemory, TakesArraysAndPicturesAsItsParametersNumbers) {
  constexpr const char* source = R"(kernel void render(write_only image2d_t frame, global const float2* pairs,
      global const short* whole, global const float4* colors, global const float* reds, global const uchar* file) {})";
  folder.write("a.npy", npy_bytes<double>("'<f8'", "(2, 2)", {1, 3, 2, 4}, true));
  folder.write("b.npy", npy_bytes<float>("'<f4'", "(2, 3)", {1, 2, 3, 4, 5, 6.5}));
  folder.write("a.ppm", std::string("P6 2 1 255 \xff\0\0\x33\0\xff", 17));
  const std::string keys = R"([kernel.args]
      pairs.buffer = "a.npy"
      whole.buffer = "a.npy"
      colors = { buffer = "a.ppm", srgb = false }
      reds.buffer = "a.ppm"
      file.buffer = "a.ppm")";
  start(source, keys);
  first_pixel();
  EXPECT_THAT(contents<float>("pairs"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(contents<int16_t>("whole"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(contents<vec4>("colors"), ElementsAre(vec4(1, 0, 0, 1), vec4(0.2f, 0, 1, 1)));
  EXPECT_THAT(contents<float>("reds"), ElementsAre(testing::FloatEq(1), testing::FloatNear(0.0331f, 1e-4f)));
  EXPECT_EQ(contents<char>("file").size(), 17);

  const auto refusal = [&](const std::string& name) {
    return error_text([&] {
      start(source, keys, {fmt::format("kernel.args.{}.buffer={}", name, (folder / "b.npy").string())});
      first_pixel();
    });
  };
  EXPECT_THAT(refusal("pairs"), AllOf(HasSubstr("2 numbers at a time"), HasSubstr("(2, 3)")));
  EXPECT_THAT(refusal("whole"), AllOf(HasSubstr("short* whole"), HasSubstr("6.5 does not fit int16")));
}

TEST_P(KernelMemory, ShowsAnyBufferAsAPicture) {
  folder.write("a.npy", npy_bytes<double>("'<f8'", "(1, 2, 4)", {1, 2, 3, -4, 5, 6, 7, 0.5}));
  start(
      "kernel void render(write_only image2d_t frame, write_only image2d_t extra, global const float* "
      "floats, global const char* small, "
      "global const double* wide) { write_imagef(extra, make_int2(0, 0), make_float4(1.0f, 2.0f, 3.0f, "
      "4.0f)); }",
      "kernel.args = { floats.buffer = 'a.npy', wide.buffer = 'a.npy', small.buffer = 'a.bin' }",
      {"kernel.args.small.buffer=" + folder.write("a.bin", "\1\xfe\3").string()});
  first_pixel();
  MemoryView view(device());
  const auto frame = device().create_texture({.size = {2, 2, 1}});
  const auto shown = [&](const MemoryChoice& choice) {
    view.draw(*find_memory(renderer->memory(), choice.key), choice, *frame);
    return read_pixels(*frame);
  };
  for (const char* key : {"floats", "wide"}) {
    EXPECT_THAT(shown({key, 1}), ElementsAre(vec4(2, 3, -4, 1), vec4(6, 7, 0.5, 1), vec4(0), vec4(0))) << key;
    EXPECT_EQ(shown({key, 3})[1], vec4(0.5, 0.5, 0.5, 1)) << key;
  }
  EXPECT_THAT(shown({"small"}), ElementsAre(vec4(1), vec4(-2, -2, -2, 1), vec4(3, 3, 3, 1), vec4(0)));
  scene.render.size = ivec2(2);
  first_pixel();
  EXPECT_EQ(shown({"extra", 2})[0], vec4(3, 4, 0, 1));
}

// Each of these writes lands in a guard region of raykiln's own allocation, so no device faults.
TEST_P(KernelMemory, ACheckNamesTheBufferThatWasOverrun) {
  constexpr const char* source = R"(kernel void render(write_only image2d_t frame, global float4* accumulator,
      global uchar* bytes, global float* sums, int3 at) {
    if (get_global_id(0) > 0 || get_global_id(1) > 0) return;
    bytes[at.x] = 0;
    sums[at.y] += 1.0f;
    accumulator[at.z].x = 1.0f;
  })";
  start(source, "[kernel]\ncheck = true\nargs = { bytes.bytes = 5, sums.bytes = 8, at = [4, 1, 7] }");
  first_pixel(2);
  EXPECT_THAT(contents<float>("sums"), ElementsAre(0, 2));
  const auto refusal = [&](const std::vector<double>& at) {
    scene.kernel.args.at("at").value = NumberArgument{at};
    return error_text([&] { first_pixel(); });
  };
  EXPECT_THAT(refusal({5, 0, 0}), AllOf(HasSubstr("mine.cl:3"),
                                        HasSubstr("buffer 'bytes', which has 5 bytes: up to 1 bytes past")));
  EXPECT_THAT(refusal({0, 1001, 0}), AllOf(HasSubstr("buffer 'sums'"), HasSubstr("4000 bytes past"),
                                           testing::Not(HasSubstr("'bytes'"))));
  EXPECT_THAT(refusal({0, -1, 0}), HasSubstr("4 bytes before"));
  EXPECT_THAT(refusal({0, 0, 8}), HasSubstr("buffer 'accumulator'"));
}

TEST(DeclaredMemory, NamesWhatIsWrongWithAComment) {
  const auto refusal = [](const std::string& comment) {
    const compute::Parameter frame{"frame", "image2d_t", compute::ParameterKind::written_image};
    const compute::Parameter buffer{.name = "a",
                                    .type = "Thing*",
                                    .kind = compute::ParameterKind::buffer,
                                    .comment = comment,
                                    .place = "k.cl:2"};
    return error_text([&] {
      plan_launches({{"render", "k.cl:1", {frame, buffer}}}, {}, compute::Backend::opencl, false);
    });
  };
  EXPECT_THAT(refusal("= { byte = 4 }"), AllOf(HasSubstr("k.cl:2"), HasSubstr("no key byte ")));
  EXPECT_THAT(refusal("= { bytes = 4 * 4 }"), HasSubstr("1 whole number"));
  EXPECT_THAT(refusal("= { bytes = 4, keep = yes }"), HasSubstr("false or true"));
  EXPECT_THAT(refusal("= { bytes = 4"), HasSubstr("closing }"));
  EXPECT_THAT(refusal("= { keep = true }"), HasSubstr("bytes_per_pixel = N"));
}

}  // namespace

}  // namespace raykiln
