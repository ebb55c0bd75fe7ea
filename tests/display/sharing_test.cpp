#include <gmock/gmock.h>

#include <numeric>

#include "display/shared.h"
#include "display/window.h"
#include "support/devices.h"
#include "support/error_text.h"
#include "support/system.h"

namespace raykiln::display {
namespace {

constexpr const char* sharing_kernels = R"(#include <compat/prelude.h>
kernel void paint(write_only image2d_t frame, int2 size, float tag) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < size.x && y < size.y) write_imagef(frame, make_int2(x, y), make_float4(x, y, tag, -1e6f));
}
kernel void triple(global int* items) { items[get_global_id(0)] *= 3; }
kernel void read1(global float4* out, read_only image1d_t in, sampler_t in_sampler) {
  *out = read_imagef(in, in_sampler, 2.5f);
}
kernel void read2(global float4* out, read_only image2d_t in, sampler_t in_sampler) {
  *out = read_imagef(in, in_sampler, make_float2(2.5f, 1.5f));
}
kernel void read3(global float4* out, read_only image3d_t in, sampler_t in_sampler) {
  *out = read_imagef(in, in_sampler, make_float4(2.5f, 1.5f, 1.5f, 0.0f));
})";

/// The second parameter is the value of RAYKILN_GL.
class Sharing : public testing::TestWithParam<std::tuple<DeviceSlot, std::string>> {
 protected:
  void SetUp() override {
    const auto& [slot, api] = GetParam();
    const auto info = find_slot_device(slot);
    if (!info) GTEST_SKIP() << "no " << slot_name(slot) << " device";
    ensure_display();
    const ScopedVariable choice("RAYKILN_GL", api == "wgl" ? "" : api);
    try {
      window_.emplace(WindowSettings{.size = {64, 64}, .visible = false});
    } catch (const Error& error) {
      // NVIDIA's EGL cannot draw to every X server; Mesa's can.
      if (api != "egl" || !find_slot_device(DeviceSlot::opencl_gpu)) throw;
      GTEST_SKIP() << error.what();
    }
    ASSERT_EQ(window_->graphics_context().api == compute::GraphicsContext::Api::opengl_egl, api == "egl");
    device_ = window_->open_device(*info);
    program_ = device_->build({.text = sharing_kernels});
  }

  /// A CPU must copy, and an NVIDIA card that also draws the window under GLX must share.
  void expect_right_interop(const auto& shared) const {
    const compute::DeviceInfo& info = device_->info();
    if (!info.is_gpu) {
      EXPECT_STREQ(shared.interop(), "copy");
    } else if (std::get<1>(GetParam()) != "egl" && info.name.starts_with("NVIDIA") &&
               window_->gl_renderer().starts_with("NVIDIA")) {
      EXPECT_STREQ(shared.interop(), "shared") << shared.copy_reason();
    }
    EXPECT_EQ(shared.copy_reason().empty(), shared.is_shared());
    fmt::print("{} with {}: {} {}\n", info.id(), window_->gl_renderer(), shared.interop(),
               shared.copy_reason());
  }

  std::optional<Window> window_;
  std::unique_ptr<compute::Device> device_;
  std::unique_ptr<compute::Program> program_;
};

INSTANTIATE_TEST_SUITE_P(
    , Sharing,
    testing::Combine(testing::Values(DeviceSlot::cpu, DeviceSlot::opencl_gpu, DeviceSlot::cuda),
                     testing::ValuesIn(gl_interfaces())),
    [](const auto& test) { return std::get<1>(test.param) + "_" + slot_name(std::get<0>(test.param)); });

TEST_P(Sharing, GlSeesEveryFrameAtEverySize) {
  const auto paint = program_->kernel("paint");
  for (const ivec2 size : {ivec2(37, 21), ivec2(5, 1)}) {
    SharedTexture frame(*device_, {.size = {size, 1}});
    expect_right_interop(frame);
    paint->set("size", size);
    for (int tag = 0; tag < 3; ++tag) {
      {
        const auto mapped = frame.acquire();
        if (tag == 0) paint->set("frame", *mapped);
        paint->set("tag", float(tag));
        device_->launch(*paint, {.threads = {size, 1}, .block = ivec3(8, 8, 1)});
        EXPECT_THAT(error_text([&] { frame.for_drawing(); }), testing::HasSubstr("while the device had it"));
      }
      std::vector<vec4> pixels(size_t(size.x) * size.y);
      glBindTexture(GL_TEXTURE_2D, frame.for_drawing());
      glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, pixels.data());
      for (size_t i = 0; i < pixels.size(); ++i)
        ASSERT_EQ(pixels[i], vec4(i % size.x, i / size.x, tag, -1e6f)) << i;
    }
  }
  EXPECT_EQ(device_->allocated_bytes(), 0);
}

TEST_P(Sharing, KernelsReadWhatGlWroteInOneToThreeDimensions) {
  const auto out = device_->create_buffer(sizeof(vec4));
  using compute::Addressing::border;
  for (const int dimensions : {1, 2, 3}) {
    const auto read = program_->kernel(fmt::format("read{}", dimensions));
    read->set("out", *out);
    for (const int channels : {1, 4}) {
      SCOPED_TRACE(fmt::format("{}D, {} channels", dimensions, channels));
      const compute::TextureShape shape{
          dimensions, {5, dimensions > 1 ? 3 : 1, dimensions > 2 ? 2 : 1}, channels};
      SharedTexture texture(*device_, shape, KernelUse::read);
      expect_right_interop(texture);
      for (const float first : {1.f, 1000.f}) {
        std::vector<float> values(shape.values());
        std::iota(values.begin(), values.end(), first);
        texture.write(std::as_bytes(std::span(values)));
        const auto mapped = texture.acquire();
        read->set("in", *mapped,
                  {.linear = true, .normalized = false, .addressing = {border, border, border}});
        device_->launch(*read, {.block = ivec3(1)});
        const float value = first + channels * std::array{2, 7, 22}[dimensions - 1];
        EXPECT_EQ(out->read<vec4>()[0], channels == 1 ? vec4(value, 0, 0, 1) : value + vec4(0, 1, 2, 3));
      }
    }
  }
}

TEST_P(Sharing, GlAndKernelsTakeTurnsWithABuffer) {
  std::array items{1, 2, 3, 4};
  SharedBuffer buffer(*device_, sizeof(items));
  expect_right_interop(buffer);
  const auto triple = program_->kernel("triple");
  const auto run = [&] {
    const auto mapped = buffer.acquire();
    triple->set("items", *mapped);
    device_->launch(*triple, {.threads = {4, 1, 1}, .block = ivec3(4, 1, 1)});
  };
  buffer.write(std::as_bytes(std::span(items)));
  run();
  const int replacement = 100;
  glBindBuffer(GL_ARRAY_BUFFER, buffer.for_changing());
  glBufferSubData(GL_ARRAY_BUFFER, sizeof(int), sizeof(int), &replacement);
  run();
  EXPECT_EQ(buffer.acquire()->map<int>(compute::Access::read)[3], 36);
  buffer.read(std::as_writable_bytes(std::span(items)));
  EXPECT_THAT(items, testing::ElementsAre(9, 300, 27, 36));
}

}  // namespace
}  // namespace raykiln::display
