#include <numeric>

#include "custom/kernel_fixture.h"

namespace raykiln {
namespace {

class Arguments : public KernelTest {
 protected:
  void write_floats(const char* name, const std::vector<float>& values) {
    folder.write(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }
};
RAYKILN_ON_EVERY_DEVICE(Arguments);

/// One thread writes the pixels of an image that is one row.
constexpr const char* put_macro =
    "#define PUT(x, a, b, c, d) if (get_global_id(0) + get_global_id(1) == 0) write_imagef(frame, "
    "make_int2(x, 0), make_float4(a, b, c, d))\n";

TEST_P(Arguments, NumbersArriveExactly) {
  const std::string source = put_macro + std::string(R"(
    kernel void render(uchar tiny, float4 f4, int i, uint u, write_only image2d_t frame, float f, int2 i2, uint2 u2,
                       float2 f2, float3 f3, int4 i4, uint4 u4,
                       float kept,       // = -1.5e-3f [-1, 1]
                       float4 tint,      // = (1, 0.5, 0.2) color
                       int overridden) { // = 3
      PUT(0, i == -2147483647, u == 4294967295u, f, tiny);
      PUT(1, i2.x, i2.y, u2.x, u2.y == 16777217u);
      PUT(2, f2.x, f2.y, kept, overridden);
      PUT(3, f3.x, f3.y, f3.z, 0);
      PUT(4, f4.x, f4.y, f4.z, f4.w);
      PUT(5, i4.x, i4.y, i4.z, i4.w);
      PUT(6, u4.x, u4.y, u4.z, u4.w);
      PUT(7, tint.x, tint.y, tint.z, tint.w);
    })");
  const Scene scene = load_kernel(source, R"(render.size = [8, 1]
    [kernel.args]
    i = -2147483647
    u = 4294967295
    f = 0.1
    tiny = 255
    i2 = [-1, 2]
    u2 = [3, 16777217]
    f2 = [1e-30, 7]
    f3 = [0.3, -0.4, 5e30]
    f4 = [1.1, 2.2, 3.3, 4.4]
    i4 = [-4, 5, -6, 7]
    u4 = [8, 9, 10, 11])",
                                  {"kernel.args.overridden=64"});
  EXPECT_THAT(draw(scene),
              ElementsAre(vec4(1, 1, 0.1f, 255), vec4(-1, 2, 3, 1), vec4(1e-30f, 7, -1.5e-3f, 64),
                          vec4(0.3f, -0.4f, 5e30f, 0), vec4(1.1f, 2.2f, 3.3f, 4.4f), vec4(-4, 5, -6, 7),
                          vec4(8, 9, 10, 11), vec4(1, 0.5f, 0.2f, 1)));
}

TEST_P(Arguments, AutomaticOnesAreFilledIn) {
  const Scene scene =
      load_kernel(put_macro + std::string(R"(
    #define PUT4(i, v) PUT(i, v.x, v.y, v.z, v.w)
    kernel void render(float camera_fov, float4 camera_forward, float4 camera_up, float4 camera_right,
                       float4 camera_position, global float4* accumulator, float4 mouse, float time, int sample,
                       int height, int width, write_only image2d_t frame) {
      if (get_global_id(0) + get_global_id(1) == 0) accumulator[width * height - 1].w += 1 + sample;
      PUT(0, width, height, sample, time);
      PUT(1, camera_fov, accumulator[width * height - 1].w, 0, 0);
      PUT4(2, mouse); PUT4(3, camera_position); PUT4(4, camera_right); PUT4(5, camera_up); PUT4(6, camera_forward);
    })"),
                  "render.size = [8, 1]\ncamera = { position = [5, 2, 3], target = [1, 2, 3], fov = 33 }");
  const auto renderer = make_custom_renderer(device(), scene);
  EXPECT_TRUE(renderer->is_live());
  for (int round = 0; round < 2; ++round)
    EXPECT_THAT(draw(*renderer, scene, 4, {.time = 1.25f, .mouse = {3, 4, 1, 0}}),
                ElementsAre(vec4(8, 1, 3, 1.25f), vec4(33, 10, 0, 0), vec4(3, 4, 1, 0), vec4(5, 2, 3, 0),
                            vec4(0, 0, -1, 0), vec4(0, 1, 0, 0), vec4(-1, 0, 0, 0), vec4(0)));
  EXPECT_EQ(renderer->stats().paths, 32);
}

TEST_P(Arguments, PassesShareBuffersWhichEachRestartResets) {
  write_floats("start.bin", {0.5f, 1.5f});
  const Scene scene = load_kernel(put_macro + std::string(R"(
    kernel void add(global float* values, global uint* threads, global float4* per_pixel,
                    float amount) {  // = 100
      atomic_inc(threads);
      atomic_max(threads + 1, (uint)(get_local_size(0) * 10 + get_local_size(1)));
      if (get_global_id(0) + get_global_id(1) == 0) { values[1] = 2 * values[1] + amount; per_pixel[1].w += 1; }
    }
    kernel void show(write_only image2d_t frame, global const float* values, global const uint* threads,
                     global const float4* per_pixel, float amount) {
      PUT(0, values[0], values[1], threads[0], threads[1]);
      PUT(1, amount, per_pixel[1].w, 0, 0);
    })"),
                                  R"(render.size = [2, 1]
    kernel.args = { values = { buffer = "start.bin" }, threads = { bytes = 8 }, per_pixel = { bytes_per_pixel = 16 } }
    [[kernel.pass]]
    entry = "add"
    block = [4, 2]
    grid = [3, 5]
    args = { amount = 1 }
    [[kernel.pass]]
    entry = "add"
    block = [4, 2]
    [[kernel.pass]]
    entry = "show")");
  const auto renderer = make_custom_renderer(device(), scene);
  EXPECT_THAT(draw(*renderer, scene, 2), ElementsAre(vec4(0.5f, 534, 256, 42), vec4(100, 4, 0, 0)));
  EXPECT_THAT(draw(*renderer, scene, 1), ElementsAre(vec4(0.5f, 108, 128, 42), vec4(100, 2, 0, 0)));
}

TEST_P(Arguments, TexturesAreFilteredAndWrappedAsAsked) {
  write_floats("line.raw", {10, 20, 30, 40});
  const std::string source = put_macro + std::string(R"(
    #define AT(x) read_imagef(line, line_sampler, x * scale)
    kernel void render(write_only image2d_t frame, read_only image1d_t line, sampler_t line_sampler, float scale) {
      PUT(0, AT(1.75f).x, AT(4.5f).x, AT(5.5f).x, AT(-1.5f).x);
    })");
  const std::pair<const char*, vec4> cases[] = {
      {"filter = 'nearest', wrap = 'repeat'", {20, 10, 20, 30}},
      {"filter = 'nearest', wrap = 'mirror'", {20, 40, 30, 20}},
      {"filter = 'nearest', wrap = 'clamp'", {20, 40, 40, 10}},
      {"filter = 'nearest', wrap = 'border'", {20, 0, 0, 0}},
      {"wrap = 'repeat'", {22.5f, 10, 20, 30}},
      {"wrap = 'mirror'", {22.5f, 40, 30, 20}},
      {"wrap = 'clamp'", {22.5f, 40, 40, 10}},
      {"wrap = 'border'", {22.5f, 0, 0, 0}},
      {"normalized = false", {22.5f, 40, 40, 10}},
      {"normalized = false, filter = 'nearest', wrap = 'border'", {20, 0, 0, 0}}};
  std::unique_ptr<Renderer> renderer;
  for (const auto& [keys, expected] : cases) {
    const Scene scene = load_kernel(source, fmt::format("render.size = [1, 1]\n[kernel.args]\nline = {{ "
                                                        "texture = 'line.raw', size = [4], {} }}\nscale = {}",
                                                        keys, keys[0] == 'n' ? 1 : 0.25));
    if (!renderer) renderer = make_renderer(device(), scene);
    EXPECT_THAT(draw(*renderer, scene), ElementsAre(expected)) << keys;
  }
}

TEST_P(Arguments, ArriveWhereverTheSceneStandsAmongThem) {
  // PoCL calls a kernel that asks for no thread's index, with an odd or an even number of them on the stack.
  for (const char* extra : {"", "int rk_threads,"}) {
    const std::string source = fmt::format(R"(#include <raykiln.h>
      kernel void render(write_only image2d_t frame, int width, int height, int sample, int rk_frame,
                         int rk_launch, {} RK_SCENE, int last) {{
        write_imagef(frame, make_int2(0, 0), make_float4(rk_world.bounces, width, last, 1.0f));
      }})",
                                           extra);
    EXPECT_THAT(draw(load_kernel(source, "render = { size = [1, 1], bounces = 3 }\nkernel.args.last = 5")),
                ElementsAre(vec4(3, 1, 5, 1)))
        << extra;
  }
}

TEST_P(Arguments, ImagesAndVolumesKeepTheirOrder) {
  std::vector<float> volume(24);
  std::iota(volume.begin(), volume.end(), 0.f);
  write_floats("volume.raw", volume);
  folder.write("photo.ppm", std::string("P6 1 2 255\n\xff\0\0\0\xff\0", 17));
  const Scene scene = load_kernel(put_macro + std::string(R"(
    kernel void render(write_only image2d_t frame, read_only image2d_t photo, read_only image3d_t volume,
                       sampler_t volume_sampler, sampler_t photo_sampler) {
      const float4 top = read_imagef(photo, photo_sampler, make_float2(0.5f, 0.25f));
      const float4 cell = read_imagef(volume, volume_sampler, make_float4(3.5f, 1.5f, 1.0f, 0.0f));
      PUT(0, top.x, top.y, top.z, top.w);
      PUT(1, cell.x, cell.y, cell.z, cell.w);
    })"),
                                  R"(render.size = [2, 1]
    kernel.args.photo = { texture = "photo.ppm" }
    kernel.args.volume = { texture = "volume.raw", size = [4, 3, 2], normalized = false })");
  EXPECT_THAT(draw(scene), ElementsAre(vec4(1, 0, 0, 1), vec4(13, 0, 0, 1)));
}

constexpr const char* plain_opencl = R"(
kernel void render(write_only image2d_t frame, local float* scratch, constant float* line_values,
                   read_only image1d_t line, sampler_t line_sampler) {
  const int x = get_global_id(0);
  scratch[get_local_id(0) * 1000] = line_values[x];
  barrier(CLK_LOCAL_MEM_FENCE);
  const float4 texel = read_imagef(line, line_sampler, (x + 0.5f) / 4);
  write_imagef(frame, (int2)(x, 0), (float4)(scratch[(3 - x) * 1000], texel.x, get_global_size(0), 0));
})";

// It is not extern "C", which users forget.
constexpr const char* plain_cuda = R"(
__global__ void render(cudaSurfaceObject_t frame, const float* line_values, cudaTextureObject_t line) {
  extern __shared__ float scratch[];
  const int x = threadIdx.x;
  scratch[x * 1000] = line_values[x];
  __syncthreads();
  const float texel = tex1D<float>(line, (x + 0.5f) / 4);
  surf2Dwrite(make_float4(scratch[(3 - x) * 1000], texel, blockDim.x * gridDim.x, 0), frame, x * 16, 0);
})";

TEST_P(Arguments, PlainKernelsGetSharedMemory) {
  write_floats("line.raw", {10, 20, 30, 40});
  const bool is_cuda = GetParam() == DeviceSlot::cuda;
  const std::vector<Path> inputs{
      folder.write("scene.toml", R"(render.size = [4, 1]
    [kernel]
    block = [4]
    shared_bytes = 16000
    args = { line_values = { buffer = "line.raw" }, line = { texture = "line.raw", size = [4] } })"),
      is_cuda ? folder.write("plain.cu", plain_cuda) : folder.write("plain.cl", plain_opencl)};
  EXPECT_THAT(draw(load(inputs)),
              ElementsAre(vec4(40, 10, 4, 0), vec4(30, 20, 4, 0), vec4(20, 30, 4, 0), vec4(10, 40, 4, 0)));
  EXPECT_THAT(error_text([&] { draw(load(inputs, {"kernel.shared_bytes=900000000"})); }),
              HasSubstr("cannot have 900000000 bytes"));
}

TEST(CudaArguments, ThePlainKernelCompiles) {
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  EXPECT_EQ(compute::compile_cuda({.text = plain_cuda}).signatures.at(0).find("line")->kind,
            compute::ParameterKind::texture);
}

}  // namespace
}  // namespace raykiln
