#include <nlohmann/json.hpp>

#include "io/display_encoding.h"
#include "io/image_reader.h"
#include "io/image_writer.h"
#include "program_fixture.h"

namespace raykiln {
namespace {

/// All but one of these share a scene, and so a compiled kernel.
class RenderCommand : public ProgramFixture {
 protected:
  Words words_for(Words options) const {
    options.insert(options.begin(), {"render", cornell_box, "--size", "32x32"});
    return options;
  }

  FloatImage render(Words options) const {
    options.insert(options.end(), {"-o", "picture.exr", "--stats", "stats.json"});
    const Finished finished = run(words_for(options));
    if (finished.status != 0) throw Error("status {}: {}", finished.status, finished.err);
    return read_float_image(folder / "picture.exr");
  }

  nlohmann::json stats() const { return nlohmann::json::parse(read_file(folder / "stats.json")); }
};

float largest_difference(const FloatImage& part, const FloatImage& whole, ivec2 corner = ivec2(0)) {
  float largest = 0;
  for (int y = 0; y < part.size.y; ++y)
    for (int x = 0; x < part.size.x; ++x)
      largest = std::max(largest, distance(part.at(x, y), whole.at(corner.x + x, corner.y + y)));
  return largest;
}

TEST_F(RenderCommand, WritesEveryOutputAndTheStatistics) {
  const FloatImage image = render({"--spp", "32", "--set", "film.exposure=1", "-o", "a b.png"});
  ASSERT_EQ(image.size, ivec2(32));
  EXPECT_GT(image.at(2, 16).x, 4 * image.at(2, 16).y) << "the left wall is red";
  EXPECT_GT(image.at(29, 16).y, 2 * image.at(29, 16).x) << "the right wall is green";
  EXPECT_GT(image.at(16, 4).x, 5) << "the lamp is on top";
  EXPECT_EQ(decode_image(read_file(folder / "a b.png"), "PNG").pixels,
            encode_for_display(image, {.exposure = 1}).pixels);

  const nlohmann::json figures = stats();
  EXPECT_EQ(figures["triangles"], 38);
  EXPECT_EQ(figures["spp"], 32);
  EXPECT_THAT(figures["backend"].get<std::string>(), testing::AnyOf("opencl", "cuda"));
  EXPECT_GE(figures["device_bytes"], 32 * 32 * sizeof(vec4));
  const double seconds = figures["seconds"]["render"];
  EXPECT_NEAR(figures["msamples_per_second"].get<double>() * 1e6 * seconds, 32 * 32 * 32, 1);
  EXPECT_GT(figures["mrays_per_second"], figures["msamples_per_second"]);
  for (const char* stage : {"load", "build", "compile", "render"})
    EXPECT_LT(figures["seconds"].at(stage), figures["seconds"]["total"]) << stage;
}

TEST_F(RenderCommand, GivesTheSamePixelsInARegionAndOnOneThreadButNotForAnotherSeed) {
  const FloatImage whole = render({"--spp", "4"});
  const FloatImage part = render({"--spp", "4", "--region", "5,9,20,7", "--threads", "1"});
  EXPECT_EQ(part.size, ivec2(20, 7));
  EXPECT_LT(largest_difference(part, whole, {5, 9}), 1e-4);
  EXPECT_GT(largest_difference(render({"--spp", "4", "--seed", "1"}), whole), 1e-2);
}

TEST_F(RenderCommand, StopsByTimeAtAWholeSampleOrAtAnExplicitCount) {
  const FloatImage timed = render({"--time", "0.3"});
  EXPECT_LT(largest_difference(timed, render({"--spp", stats()["spp"].dump()})), 1e-2);
  render({"--time", "500", "--spp", "3"});
  EXPECT_EQ(stats()["spp"], 3);
  render({"--time", "1e-9"});
  EXPECT_EQ(stats()["spp"], 1);
}

TEST_F(RenderCommand, LeavesTheCompileAtAKernelsFirstLaunchOutOfItsTime) {
  // Unrolling this takes a compiler far longer than the time given, and running it next to nothing.
  folder.write("slow.cl",
               "kernel void render(write_only image2d_t frame, int sample) {\n  float x = sample;\n"
               "#pragma unroll\n  for (int i = 0; i < 50; ++i) x = sin(x) + exp(-x);\n"
               "  write_imagef(frame, (int2)(get_global_id(0), get_global_id(1)), (float4)(x));\n}\n");
  const Finished finished = run({"render", "slow.cl", "--device", "cpu", "--size", "8x8", "--time", "0.2",
                                 "-o", "a.png", "--stats", "stats.json"},
                                {"POCL_CACHE_DIR=" + (folder / "empty-cache").string()});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_GT(stats()["spp"], 1);
}

TEST_F(RenderCommand, SaysNothingWhenQuiet) {
  const Finished finished = run(words_for({"--spp", "1", "--quiet", "-o", "a.ppm"}));
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.out + finished.err, "");
  EXPECT_EQ(read_file(folder / "a.ppm").size(), std::string("P6\n32 32\n255\n").size() + 32 * 32 * 3);
}

TEST_F(RenderCommand, SavesTheImageSoFarOnASignalButKeepsAWholeOne) {
  const FloatImage whole = render({"--spp", "1"});
  write_image(folder / "again.png", whole, {}, {{"raykiln.incomplete", "true"}});
  // With --time alone, the default of 256 samples does not end it.
  RunningProgram program(folder.path(), words_for({"--time", "500", "--size", "96x96", "-o", "picture.exr",
                                                   "-o", "new.exr", "-o", "again.png"}));
  program.await_message(" left");
  program.send(Process::Request::terminate);
  EXPECT_EQ(program.finish().status, 143);
  EXPECT_EQ(read_float_image(folder / "picture.exr").pixels, whole.pixels);
  EXPECT_GT(read_float_image(folder / "picture.partial.exr").at(48, 13).x, 5);
  EXPECT_TRUE(image_has_metadata(folder / "new.exr", "raykiln.incomplete"));
  EXPECT_FALSE(exists(folder / "again.partial.png"));
}

TEST_F(RenderCommand, EndsWithStatus130OnAnEarlyInterrupt) {
  RunningProgram program(folder.path(), words_for({"--time", "500", "-o", "a.png"}));
  program.await_message("rendering");
  program.send(Process::Request::interrupt);
  EXPECT_EQ(program.finish().status, 130);
}

TEST_F(RenderCommand, NamesAKernelThatCrashesItAndKeepsTheOldImage) {
  if (is_under_wine()) GTEST_SKIP() << no_crash_under_wine;
  folder.write("bad.cl",
               "kernel void render(write_only image2d_t frame, global float4* accumulator) {\n"
               "  accumulator[(ulong)1 << 40] = (float4)(1);\n}\n");
  folder.write("a.png", "old");
  const Finished finished = run({"render", "bad.cl", "--device", "cpu", "--size", "8x8", "-o", "a.png"});
  EXPECT_NE(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("crashed while it ran bad.cl"));
  EXPECT_EQ(read_file(folder / "a.png"), "old");
}

TEST_F(RenderCommand, RendersTheSceneThatNewUsersSeeFirst) {
  const Finished finished = run({"render", bundled("kiln"), "--size", "32x18", "--spp", "16", "-o", "a.exr"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  const FloatImage image = read_float_image(folder / "a.exr");
  EXPECT_GT(image.at(16, 8).z, 2 * image.at(16, 8).x) << "the vase is blue";
  EXPECT_GT(image.at(23, 6).x, 2 * image.at(23, 6).z) << "the kiln glows";
}

}  // namespace
}  // namespace raykiln
