#include "custom/kernel_fixture.h"

namespace raykiln {
namespace {

class Bands : public KernelTest {
 protected:
  struct Drawn {
    Pixels pixels;
    int slices = 0;
  };

  static Drawn draw_in_slices(const Scene& scene, uint64_t paths) {
    const auto renderer = make_renderer(device(), scene);
    const auto frame = device().create_texture({.size = {scene.render.size, 1}});
    renderer->restart(scene, {{.size = scene.render.size}});
    int slices = 0;
    while (renderer->advance({.paths = paths, .sample_limit = 2, .live = {float(slices)}}, *frame) > 0)
      ++slices;
    EXPECT_EQ(renderer->stats().paths, 2 * scene.render.size.x * scene.render.size.y);
    return {read_pixels(*frame), slices};
  }

  Scene painting(const std::string& value) {
    return load_kernel(
        fmt::format(R"(kernel void render(write_only image2d_t frame, int width, int height, float time) {{
      const int x = get_global_id(0), y = get_global_id(1);
      if (x < width && y < height) write_imagef(frame, make_int2(x, y), make_float4({}, 0.0f, 0.0f, 1.0f));
    }})",
                    value),
        "render.size = [8, 64]");
  }
};
RAYKILN_ON_EVERY_DEVICE(Bands);

TEST_P(Bands, GiveTheImageOfWholeLaunchesPassByPass) {
  // The second pass reads the row that the first writes last.
  const Scene scene = load_kernel(
      R"(
    kernel void count(global float4* accumulator, int width, int height) {
      const int x = get_global_id(0), y = get_global_id(1);
      if (x < width && y < height) accumulator[y * width + x].x += (float)(y * width + x);
    }
    kernel void flip(write_only image2d_t frame, global float4* accumulator, int width, int height) {
      const int x = get_global_id(0), y = get_global_id(1);
      if (x < width && y < height) write_imagef(frame, make_int2(x, y), accumulator[(height - 1 - y) * width + x]);
    })",
      "render.size = [13, 101]\nkernel.pass = [{ entry = 'count' }, { entry = 'flip', block = [4, 3] }]");
  const Drawn whole = draw_in_slices(scene, 1 << 20), sliced = draw_in_slices(scene, 50);
  EXPECT_EQ(whole.slices, 1);
  EXPECT_GT(sliced.slices, 20);
  EXPECT_EQ(whole.pixels[5].x, 2 * (100 * 13 + 5));
  EXPECT_EQ(sliced.pixels, whole.pixels);
}

TEST_P(Bands, OfOneSampleSeeOneTime) {
  const Drawn sliced = draw_in_slices(painting("time"), 1);
  EXPECT_EQ(sliced.slices, 16);
  EXPECT_THAT(sliced.pixels, Each(vec4(8, 0, 0, 1)));
}

TEST_P(Bands, AreNotForAKernelThatCouldTell) {
  for (const auto& [value, last] :
       {std::pair{"(float)get_global_size(1)", 64}, {"(float)get_global_id(2)", 0}}) {
    const Drawn drawn = draw_in_slices(painting(value), 1);
    EXPECT_EQ(drawn.slices, 2) << value;
    EXPECT_EQ(drawn.pixels.back().x, last) << value;
  }
}

TEST_P(Bands, SliceAPlainCudaKernelToo) {
  if (GetParam() != DeviceSlot::cuda) GTEST_SKIP() << "plain CUDA";
  const Scene scene = load({folder.write("plain.cu", R"(
    extern "C" __global__ void render(cudaSurfaceObject_t frame, int width, int height) {
      const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x < width && y < height) surf2Dwrite(make_float4(x, y, blockIdx.y, 1), frame, 16 * x, y);
    })")},
                           {"render.size=[9,100]"});
  const Drawn sliced = draw_in_slices(scene, 1);
  EXPECT_GT(sliced.slices, 20);
  EXPECT_EQ(sliced.pixels, draw_in_slices(scene, 1 << 20).pixels);
}

}  // namespace
}  // namespace raykiln
