
#include <numeric>

#include "library/fixture.h"
#include "platform/drivers.h"
#include "platform/libraries.h"
#include "support/scratch_folder.h"

namespace host {
namespace {

using Compute = OnEachDevice;
ON_EACH_DEVICE(Compute);

TEST_P(Compute, BindsByNameAndByIndex) {
  Kernel affine = device().build_source(kernels).kernel("affine");
  EXPECT_THAT(affine.parameter_names(), ElementsAre("items", "count", "scale", "offset"));
  const Buffer items = device().upload(std::vector<Float4>{{1, 2, 3, 4}, {5, 6, 7, 8}});
  affine.set("items", items).set("count", 2).set("scale", 2.0f).set("offset", {0, 0, 0, 100});
  device().launch(affine, {.threads = {2}});
  affine.set(0, items).set(1, 1).set(2, -1.0f).set(3, Float4{1, 1, 1, 1});
  device().launch(affine, {.threads = {2}});
  EXPECT_THAT(items.read<float>(), ElementsAre(-1, -3, -5, -107, 10, 12, 14, 116));
}

TEST_P(Compute, BuildsAPlainFileWithDefinesAndLaunchesAGridWithSharedMemory) {
  const raykiln::ScratchFolder folder;
  const auto cl = folder.write("sum.cl", R"(kernel void sum(global int* sums, local int* shared) {
    shared[get_local_id(0)] = FACTOR * get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) for (int i = 0; i < get_local_size(0); ++i) sums[get_group_id(0)] += shared[i];
  })");
  const auto cu = folder.write("sum.cu", R"(extern "C" __global__ void sum(int* sums) {
    extern __shared__ int shared[];
    shared[threadIdx.x] = FACTOR * (blockIdx.x * blockDim.x + threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) for (int i = 0; i < blockDim.x; ++i) sums[blockIdx.x] += shared[i];
  })");
  const bool is_cuda = device().info().api == api_for(cu);
  const Program program = device().build(is_cuda ? cu : cl, {{"FACTOR", "10"}});
  EXPECT_THAT(program.kernel_names(), ElementsAre("sum"));
  const Buffer sums = device().create_buffer(4 * sizeof(int));
  device().launch(program.kernel("sum").set(0, sums),
                  {.grid = {3}, .block = {4}, .shared_bytes = 4 * sizeof(int)});
  EXPECT_THAT(sums.read<int>(), ElementsAre(60, 220, 380, 0));
  EXPECT_THAT(failure<BuildError>([&] { device().build(is_cuda ? cl : cu); }), HasSubstr("another API"));
}

TEST_P(Compute, TakesDefaultsFromComments) {
  Kernel kernel = device()
                      .build_source(R"(#include <compat/prelude.h>
    kernel void f(global float* out, float gain /* = 0.5 [0, 1] */, int3 steps /* = 3 */) { *out = gain * steps.z; })")
                      .kernel("f");
  const Buffer out = device().create_buffer(sizeof(float));
  device().launch(kernel.set_defaults().set("out", out), one_thread);
  EXPECT_THAT(out.read<float>(), ElementsAre(1.5f));
}

TEST_P(Compute, ReadsWritesAndMapsBuffers) {
  Buffer buffer = device().create_buffer(4 * sizeof(int));
  buffer.write(std::array{7, 8}, sizeof(int));
  {
    const auto items = buffer.map<int>();
    EXPECT_THAT(std::vector(items.begin(), items.end()), ElementsAre(0, 7, 8, 0));
    items[3] = 9;
    EXPECT_THAT(failure([&] { buffer.read<int>(); }), HasSubstr("is mapped"));
  }
  EXPECT_THAT(buffer.read<int>(), ElementsAre(0, 7, 8, 9));
  EXPECT_THAT(failure([&] { buffer.write(std::array{1, 2}, 12); }), HasSubstr("do not fit"));
  buffer.clear();
  EXPECT_THAT(buffer.read<int>(), ElementsAre(0, 0, 0, 0));
  EXPECT_TRUE(device().create_buffer(0).map().empty());
}

TEST_P(Compute, SamplesTexturesOfEachDimensionAndFormat) {
  const Program program = device().build_source(kernels);
  const Buffer out = device().create_buffer(sizeof(Float4));
  for (const int dimensions : {1, 2, 3})
    for (const Format format : {Format::rgba32f, Format::r32f, Format::rgba16f, Format::rgba8, Format::r8}) {
      SCOPED_TRACE(testing::Message() << dimensions << "D, format " << int(format));
      Texture texture = device().create_texture(dimensions, probed_size(dimensions), format);
      ASSERT_EQ(texture.format(), format);
      const int channels = format < Format::r32f ? 4 : 1;
      const int index = channels * probed_texel(dimensions);
      // Each value is its index; as a half, 1024 more.
      const auto fill = [&](auto first) {
        std::vector<decltype(first)> values(texture.bytes() / sizeof(first));
        std::iota(values.begin(), values.end(), first);
        texture.write(values);
        EXPECT_EQ(texture.read<decltype(first)>(), values);
      };
      float expected = index;
      if (format == Format::rgba32f || format == Format::r32f) {
        fill(0.0f);
      } else if (format == Format::rgba16f) {
        fill(uint16_t(0x6400));
        expected += 1024;
      } else {
        fill(uint8_t(0));
        expected /= 255;
      }
      Kernel read = program.kernel("read" + std::to_string(dimensions));
      device().launch(read.set("out", out).set("in", texture, by_texel), one_thread);
      EXPECT_FLOAT_EQ(out.read<float>()[0], expected);
    }
}

TEST_P(Compute, SaysWhatIsWrongWithABindingOrALaunch) {
  const Program program = device().build_source(kernels);
  Kernel affine = program.kernel("affine");
  Buffer buffer = device().create_buffer(16);
  Texture texture = device().create_texture(2, {2, 2});
  EXPECT_THAT(failure([&] { program.kernel("absent"); }), HasSubstr("no kernel named 'absent'"));
  EXPECT_THAT(failure([&] { affine.set("absent", 1); }), HasSubstr("no parameter 'absent'"));
  EXPECT_THAT(failure([&] { affine.set(4, 1); }), HasSubstr("no parameter 4"));
  EXPECT_THAT(failure([&] { affine.set(-1, 1); }), HasSubstr("no parameter -1"));
  EXPECT_THAT(failure([&] { affine.set("scale", 1); }), HasSubstr("cannot take an integer"));
  EXPECT_THAT(failure([&] { affine.set("scale", 1.0); }), HasSubstr("has 4 bytes, but was given 8"));
  EXPECT_THAT(failure([&] { affine.set("count", buffer); }), HasSubstr("cannot take a buffer"));
  EXPECT_THAT(failure([&] { affine.set("items", texture); }), HasSubstr("cannot take a texture"));
  EXPECT_THAT(failure([&] { program.kernel("read3").set("in", texture); }), HasSubstr("a 2D texture"));
  EXPECT_THAT(failure([&] { device().launch(affine, one_thread); }), HasSubstr("has no value"));

  affine.set(0, buffer).set(1, 1).set(2, 1.0f).set(3, Float4{});
  EXPECT_THAT(failure([&] { device().launch(affine, {.grid = {1}}); }), HasSubstr("a grid and a block"));
  EXPECT_THAT(failure([&] { device().launch(affine, {.threads = {-1}}); }), HasSubstr("cannot run"));
  EXPECT_THAT(failure([&] { device().launch(affine, {.grid = {1 << 30}, .block = {64}}); }),
              HasSubstr("a grid cannot have"));
  {
    const auto mapping = buffer.map();
    EXPECT_THAT(failure([&] { device().launch(affine, one_thread); }), HasSubstr("'items' is mapped"));
  }
  EXPECT_THAT(failure([&] { texture.write(std::array{1.0f}); }), HasSubstr("holds 64 bytes, not 4"));
  EXPECT_THAT(failure([&] { device().create_texture(1, {2, 2}); }), HasSubstr("cannot be 2x2x1"));
  EXPECT_THAT(failure([&] { device().create_texture(4, {2}); }), HasSubstr("4 dimensions"));
  EXPECT_THAT(failure<OutOfMemory>([&] { device().create_buffer(size_t(1) << 50); }),
              HasSubstr("out of memory"));
  EXPECT_THAT(failure<BuildError>([&] { device().build_source("\nnonsense"); }), HasSubstr(":2"));
  EXPECT_THAT(failure([&] { device().build("absent.cl"); }), HasSubstr("cannot read absent.cl"));
  EXPECT_THAT(failure([&] { Device("abacus"); }), testing::StartsWith("device abacus: expected"));

  Device other(id);
  EXPECT_THAT(failure([&] { affine.set(0, other.create_buffer(16)); }), HasSubstr("another device"));
  EXPECT_THAT(failure([&] { other.launch(affine, one_thread); }), HasSubstr("another device"));
  EXPECT_THAT(failure([&] { other.wait_for(device().record()); }), HasSubstr("another device"));
}

TEST_P(Compute, ObjectsOutliveTheirDeviceAndWhatIsBoundToThem) {
  auto [stream, kernel, out] = [&] {
    Device own(id);
    const Buffer out = own.create_buffer(sizeof(uint32_t));
    Kernel kernel = own.build_source(kernels).kernel("duplicate");
    kernel.set("to", out).set("from", own.upload(std::array{42u}));
    return std::tuple(own.create_stream(), kernel, out);
  }();
  stream.launch(kernel, one_thread);
  EXPECT_THAT(out.read<uint32_t>(), ElementsAre(42));
}

TEST(Cuda, LeavesTheThreadsContextAlone) {
  if (device_id("cuda").empty()) GTEST_SKIP() << "no cuda device";
  const auto get_context = reinterpret_cast<int (*)(void**)>(raykiln::platform::find_symbol(
      raykiln::platform::open_library(raykiln::platform::cuda_driver_library()), "cuCtxGetCurrent"));
  Device device("cuda");
  EXPECT_THAT(device.upload(std::array{1}).read<int>(), ElementsAre(1));
  void* context = &device;
  ASSERT_EQ(get_context(&context), 0);
  EXPECT_EQ(context, nullptr);
}

}  // namespace
}  // namespace host
