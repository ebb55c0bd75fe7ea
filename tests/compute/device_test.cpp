#include <gmock/gmock.h>

#include <numeric>

#include "support/devices.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln::compute {
namespace {

using testing::AllOf, testing::Each, testing::ElementsAre, testing::HasSubstr;

constexpr const char* device_kernels = R"(#include <compat/prelude.h>
typedef struct { float4 a; int b; uint c; float d; float e; } Record;
#define COUNTS global uint* counts, int3 size
kernel void count(COUNTS) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < size.x && y < size.y && z < size.z) atomic_add(counts + (z * size.y + y) * size.x + x, 1u + x);
}
kernel void echo(global float* out, float scale, Record record, int2 pair, float4 tint, uint big) {
  out[0] = scale; out[1] = record.a.w; out[2] = record.b; out[3] = record.e;
  out[4] = pair.y; out[5] = tint.z; out[6] = big == 4000000001u;
}
kernel void paint(write_only image2d_t frame, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) write_imagef(frame, make_int2(x, y), make_float4(x, y, -0.5f, 1e6f));
}
kernel RK_BLOCK(64, 2) void reverse(global uint* items) {
  RK_LOCAL_ARRAY(uint, copy, 64);
  copy[get_local_id(0)] = items[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  items[get_global_id(0)] = copy[63 - get_local_id(0)];
})";

class Devices : public DeviceTest {
 protected:
  static std::unique_ptr<Kernel> kernel(const char* entry) {
    return device().build({.text = device_kernels})->kernel(entry);
  }
};
RAYKILN_ON_EVERY_DEVICE(Devices);

TEST_P(Devices, BuffersAreWrittenReadAndCleared) {
  const size_t before = device().allocated_bytes();
  auto buffer = device().upload(std::vector<int>{1, 2, 3, 4, 5});
  EXPECT_EQ(device().allocated_bytes(), before + 20);
  buffer->write(std::array{8, 9}, 2);
  EXPECT_THAT(buffer->read<int>(), ElementsAre(1, 2, 8, 9, 5));
  EXPECT_THAT(error_text([&] { buffer->write(std::array{8, 9}, 4); }), HasSubstr("8 bytes at offset 16"));
  buffer->clear();
  EXPECT_THAT(buffer->read<int>(), ElementsAre(0, 0, 0, 0, 0));
  buffer.reset();
  EXPECT_EQ(device().allocated_bytes(), before);

  const auto odd = device().upload(std::string("seven.."));
  odd->clear();
  EXPECT_THAT(odd->read<char>(), Each(0));
}

TEST_P(Devices, MappingsReachTheDevice) {
  const auto buffer = device().create_buffer(3 * sizeof(int));
  {
    const auto items = buffer->map<int>(Access::write);
    std::iota(items.begin(), items.end(), 7);
  }
  buffer->map<int>(Access::read_write)[1] *= 10;
  EXPECT_THAT(buffer->read<int>(), ElementsAre(7, 80, 9));
  EXPECT_EQ(buffer->map<int>(Access::read)[2], 9);
}

TEST_P(Devices, AnEmptyBufferCanBeBound) {
  const auto empty = device().create_buffer(0);
  empty->clear();
  const auto count = kernel("count");
  count->set("counts", *empty);
  count->set("size", ivec3(0));
  device().launch(*count, {.threads = {4, 2, 2}, .block = ivec3(4, 2, 2)});
  device().launch(*count, {.threads = {0, 1, 1}});
  device().finish();
  EXPECT_TRUE(empty->map(Access::read).empty());
}

TEST_P(Devices, OutOfMemorySaysWhatWasWanted) {
  EXPECT_THAT([] { device().create_buffer(9'000'000'000'000); },
              testing::ThrowsMessage<OutOfMemory>(HasSubstr("9000000000000 bytes")));
  EXPECT_THAT(error_text([] {
                device().create_texture({.size = {1 << 20, 1, 1}});
              }),
              HasSubstr("1048576x1x1"));
  EXPECT_THAT(device().upload(std::array{5})->read<int>(), ElementsAre(5));
}

TEST_P(Devices, EveryThreadRunsOnceInOneToThreeDimensions) {
  const auto count = kernel("count");
  for (const LaunchShape& shape : {LaunchShape{{301, 1, 1}}, {{19, 7, 1}}, {{5, 3, 7}, ivec3(4, 2, 2)}}) {
    const ivec3 size = shape.threads;
    const auto counts = device().create_buffer(sizeof(uint32_t) * size.x * size.y * size.z);
    counts->clear();
    count->set("counts", *counts);
    count->set("size", size);
    device().launch(*count, shape);
    const auto result = counts->read<uint32_t>();
    for (size_t i = 0; i < result.size(); ++i) ASSERT_EQ(result[i], 1 + i % size.x) << i;
  }
}

TEST_P(Devices, ValuesArriveByNameAndAreTakenAtLaunch) {
  struct {
    vec4 a{1, 2, 3, 4};
    int b = -5;
    uint32_t c = 6;
    float d = 7, e = 8;
  } record;
  const auto echo = kernel("echo");
  const auto first = device().create_buffer(7 * sizeof(float)),
             second = device().create_buffer(7 * sizeof(float));
  echo->set("big", 4000000001u);
  echo->set("tint", vec4(0, 0, 0.25f, 0));
  echo->set("pair", ivec2(1, -2));
  echo->set("record", record);
  echo->set("scale", 0.1f);
  echo->set("out", *first);
  device().launch(*echo, {});
  echo->set("scale", 3.f);
  echo->set("out", *second);
  device().launch(*echo, {});
  EXPECT_THAT(first->read<float>(), ElementsAre(0.1f, 4, -5, 8, -2, 0.25f, 1));
  EXPECT_THAT(second->read<float>(), ElementsAre(3, 4, -5, 8, -2, 0.25f, 1));
}

TEST_P(Devices, AParameterMayBeNamedLikeABuiltInFunction) {
  const auto kernel =
      device()
          .build({.text =
                      "#include <compat/prelude.h>\nkernel void k(global int* out, int step, int distance) "
                      "{ out[0] = step - distance; }"})
          ->kernel("k");
  const auto out = device().create_buffer(sizeof(int));
  kernel->set("out", *out);
  kernel->set("step", 9);
  kernel->set("distance", 2);
  device().launch(*kernel, {});
  EXPECT_EQ(out->read<int>()[0], 7);
}

TEST_P(Devices, WrongBindingsAreNamed) {
  const auto echo = kernel("echo");
  const auto buffer = device().create_buffer(32);
  EXPECT_THAT(error_text([&] { echo->set("sclae", 1.f); }),
              HasSubstr("<text>:8: kernel 'echo' has no parameter 'sclae'"));
  EXPECT_THAT(error_text([&] { echo->set("scale", 1); }),
              HasSubstr("'float scale' of kernel 'echo' cannot take an integer"));
  EXPECT_THAT(error_text([&] { echo->set("tint", vec2(1)); }), HasSubstr("has 16 bytes, but was given 8"));
  EXPECT_THAT(error_text([&] { echo->set("scale", *buffer); }), HasSubstr("cannot take a buffer"));
  EXPECT_THAT(error_text([&] { echo->set("out", uint64_t(1)); }), HasSubstr("cannot take a plain value"));
  EXPECT_THAT(error_text([&] { device().launch(*echo, {}); }),
              HasSubstr("'float* out' of kernel 'echo' has no value"));
  EXPECT_THAT(error_text([&] { kernel("ecko"); }), AllOf(HasSubstr("'ecko'"), HasSubstr("'echo', 'paint'")));
}

TEST_P(Devices, AKernelWritesAnImage) {
  const auto frame = device().create_texture({.size = {5, 3, 1}});
  const auto paint = kernel("paint");
  paint->set("frame", *frame);
  paint->set("width", 5);
  paint->set("height", 3);
  device().launch(*paint, {.threads = {5, 3, 1}});
  std::vector<vec4> pixels(15);
  frame->read({&pixels[0].x, 60});
  for (int i = 0; i < 15; ++i) EXPECT_EQ(pixels[i], vec4(i % 5, i / 5, -0.5f, 1e6f)) << i;
}

TEST_P(Devices, TexturesKeepTheirValues) {
  for (const TextureShape& shape :
       {TextureShape{1, {7, 1, 1}, 1}, {2, {3, 5, 1}, 4}, {3, {3, 2, 5}, 1}, {3, {2, 3, 1}, 4}}) {
    std::vector<float> values(shape.values()), back(shape.values());
    std::iota(values.begin(), values.end(), 0.5f);
    const auto texture = device().create_texture(shape);
    texture->write(values);
    texture->read(back);
    EXPECT_EQ(back, values);
  }
}

TEST_P(Devices, BlocksShareMemoryAndEventsFollowTheWork) {
  std::vector<uint32_t> items(1 << 16);
  std::iota(items.begin(), items.end(), 0);
  const auto buffer = device().upload(items);
  const auto reverse = kernel("reverse");
  reverse->set("items", *buffer);
  EXPECT_GE(reverse->resident_blocks(64), device().info().compute_units);
  const auto start = device().record();
  device().launch(*reverse, {.threads = {items.size(), 1, 1}, .block = ivec3(64, 1, 1)});
  const auto end = device().record();
  EXPECT_GT(end->seconds_since(*start), 0);
  EXPECT_TRUE(start->done() && end->done());
  items = buffer->read<uint32_t>();
  for (uint32_t i = 0; i < items.size(); ++i) ASSERT_EQ(items[i], i ^ 63);
  EXPECT_THAT(error_text([&] {
                device().launch(*reverse, {.threads = {128, 1, 1}, .block = ivec3(128, 1, 1)});
              }),
              HasSubstr("blocks of 128x1x1"));
}

TEST_P(Devices, AFailedBuildGivesTruePlacesAndItsFiles) {
  const ScratchFolder folder;
  const Path header =
      folder.write("sub dir/part.h", "#pragma once\n\nRK_INLINE int f(void) { return first_fault; }\n");
  const Path main = folder.write(
      "main.cl",
      "#include <compat/prelude.h>\n#if 0\n#include \"sub dir/part.h\"\n#include \"absent.h\"\n#endif\n"
      "#include \"sub dir/part.h\"\nkernel void k(global int* p) { *p = second_fault; }\n");
  try {
    device().build({.file = main, .defines = {{"A", "1"}}});
    FAIL() << "it compiled";
  } catch (const BuildError& error) {
    EXPECT_THAT(error.what(), AllOf(HasSubstr(header.string() + ":3"), HasSubstr(main.string() + ":7")));
    EXPECT_THAT(error.files(), testing::IsSupersetOf({main, header, folder / "absent.h"}));
  }
}

}  // namespace
}  // namespace raykiln::compute
