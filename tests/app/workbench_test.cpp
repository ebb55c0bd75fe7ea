#include <nlohmann/json.hpp>

#include "io/image_reader.h"
#include "io/image_writer.h"
#include "io/npy_file.h"
#include "program_fixture.h"
#include "support/devices.h"
#include "support/npy_bytes.h"

namespace raykiln {
namespace {

using testing::AllOf, testing::ElementsAre;

class Workbench : public ProgramFixture, public testing::WithParamInterface<DeviceSlot> {
 protected:
  void SetUp() override {
    if (!find_slot_device(GetParam())) GTEST_SKIP() << "no " << slot_name(GetParam()) << " device";
    folder.write("start.npy", npy_bytes<double>("'<f8'", "(1, 2)", {10, 20}));
    folder.write("k.cl", R"(#include <raykiln.h>
kernel void render(write_only image2d_t frame, write_only image2d_t halves, int width, int height, int rk_frame, global float* state,
                   int at,           // = 0
                   int speaks,       // = false
                   float divisor) {  // = 1
  const int2 pixel = rk_pixel();
  if (pixel.x >= width || pixel.y >= height) return;
  if (pixel.x == 0 && pixel.y == 0) state[at] += (float)rk_frame;
  if (speaks) printf("at %d %d\n", pixel.x, pixel.y);
  write_imagef(frame, pixel, rk_float4(rk_splat3((float)pixel.x / divisor), 1.0f));
  write_imagef(halves, pixel, make_float4(0.5f * (float)pixel.x, 0.0f, 0.0f, 1.0f));
})");
    folder.write("scene.toml", R"(render = { size = [3, 2], spp = 2 }
        kernel = { file = "k.cl", args.state = { buffer = "start.npy", keep = true, save = "end.npy" } })");
  }

  Finished render(Words words) const {
    words.insert(words.begin(), {"render", "scene.toml", "--trust", "--device",
                                 find_slot_device(GetParam()).value_or(compute::DeviceInfo()).id()});
    return run(words);
  }
  void expect_state(const char* file, float first) const {
    EXPECT_EQ(read_file(folder / file), npy_bytes<float>("'<f4'", "(1, 2)", {first, 20})) << file;
  }
};
RAYKILN_ON_EVERY_DEVICE(Workbench);

TEST_P(Workbench, KeepsMemoryThroughFramesAndSavesIt) {
  ASSERT_EQ(render({"--frames", "3-5", "-o", "#.exr", "--stats", "s.json", "--set",
                    "kernel.args.halves.save=h#.png"})
                .status,
            0);
  expect_state("end.npy", 10 + 2 * (3 + 4 + 5));
  EXPECT_NEAR(read_float_image(folder / "h3.png").at(1, 1).r, 0.5, 0.005);
  std::vector<float> layer(6);
  ExrReader(folder / "5.exr").read({{"halves.R", layer.data()}});
  EXPECT_THAT(layer, ElementsAre(0, 0.5, 1, 0, 0.5, 1));
  const auto pass = nlohmann::json::parse(read_file(folder / "s.json"))["passes"][0];
  EXPECT_EQ(pass["entry"], "render");
  EXPECT_EQ(pass["launches"], 6);

  remove(folder / "5.exr");
  EXPECT_THAT(render({"--frames", "3-5", "-o", "#.exr", "--skip-existing"}).err, HasSubstr("keeps memory"));
  for (const char* frames : {"3-4", "3-5"})
    EXPECT_EQ(render({"--frames", frames, "-o", "#.exr", "--checkpoint", "#.ckpt"}).status, 0);
  expect_state("end.npy", 10 + 2 * (3 + 4 + 5));
  EXPECT_THAT(render({"-o", "a.png", "--set", "kernel.args.state.save=start.npy"}).err,
              HasSubstr("start.npy"));
  EXPECT_EQ(parse_npy(read_file(folder / "start.npy")).scalar.bytes, 8);
}

TEST_P(Workbench, ChecksBuffersAndShowsNans) {
  // It lands in a guard region, so no device faults.
  const Finished overrun = render({"--check", "-o", "a.png", "--set", "kernel.args.at=2", "--frames", "1-1"});
  EXPECT_EQ(overrun.status, 1);
  EXPECT_THAT(overrun.err, AllOf(HasSubstr("k.cl:2"), HasSubstr("buffer 'state'")));
  EXPECT_FALSE(exists(folder / "end.npy"));

  const Finished nans =
      render({"--check", "-o", "a.png", "--set", "kernel.args.divisor=0", "--stats", "s.json"});
  EXPECT_EQ(nans.status, 0);
  EXPECT_THAT(nans.err, HasSubstr("2 pixels are NaN (magenta) and 4 are infinite"));
  EXPECT_EQ(nlohmann::json::parse(read_file(folder / "s.json"))["non_finite"]["pixels"], 6);
  const ByteImage shown = decode_image(read_file(folder / "a.png"), "a.png");
  EXPECT_EQ(shown.pixels[0], u8vec4(255, 0, 255, 255));
  EXPECT_EQ(shown.pixels[1], u8vec4(0, 255, 255, 255));
}

TEST_P(Workbench, LimitsPrintfToOnePixel) {
  EXPECT_EQ(
      render({"-o", "a.png", "--set", "kernel.args.speaks=true", "--set", "kernel.print_pixel=2,1"}).out,
      "at 2 1\nat 2 1\n");
}

using Comparing = ProgramFixture;

TEST_F(Comparing, GivesTheErrorsAndTheDifference) {
  write_image(folder / "a.exr", FloatImage(ivec2(2), vec4(0.4f, 0.3f, 0.3f, 1)));
  write_image(folder / "r.exr", FloatImage(ivec2(2), vec4(0.3f, 0.3f, 0.3f, 1)));
  const auto errors = nlohmann::json::parse(run({"compare", "a.exr", "r.exr", "--json", "-o", "d.exr"}).out);
  EXPECT_NEAR(errors["relative_mse"], 0.01 / 0.1 / 3, 1e-7);
  EXPECT_NEAR(errors["rmse"], std::sqrt(0.01 / 3), 1e-7);
  EXPECT_NEAR(errors["psnr"], 10 * std::log10(300), 1e-5);
  EXPECT_LT(distance(read_float_image(folder / "d.exr").pixels[3], vec4(0.1f, 0, 0, 1)), 1e-6f);
  EXPECT_THAT(run({"compare", "r.exr", "r.exr"}).out,
              AllOf(HasSubstr("relative_mse  0\n"), HasSubstr("inf dB")));
}

TEST_F(Comparing, RefusesWhatHasNoError) {
  write_image(folder / "r.exr", FloatImage(ivec2(2), vec4(1)));
  write_image(folder / "wide.exr", FloatImage({3, 2}, vec4(1)));
  write_image(folder / "nan.exr", FloatImage(ivec2(2), vec4(NAN)));
  EXPECT_THAT(run({"compare", "wide.exr", "r.exr"}).err, HasSubstr("wide.exr is 3x2, and r.exr is 2x2"));
  EXPECT_THAT(run({"compare", "nan.exr", "r.exr"}).err, HasSubstr("4 pixels that are NaN"));
  EXPECT_EQ(run({"compare", "r.exr", "r.exr", "-o", "r.exr"}).status, 1);
  EXPECT_EQ(run({"compare", "r.exr"}).status, 2);
}

}  // namespace

}  // namespace raykiln
