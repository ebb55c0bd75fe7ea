#pragma once

#include <gmock/gmock.h>
#include <raykiln/compute.h>

// The helpers in support/ bring the engine's own raykiln::Error, so these tests spell the public names as
// raykiln_v1. The examples use the usual spelling.
namespace host {

using namespace raykiln_v1;
using namespace raykiln_v1::compute;
using testing::ElementsAre;
using testing::HasSubstr;

/// The id of the first "cpu", "opencl_gpu" or "cuda" device; empty if there is none.
inline std::string device_id(const std::string& kind) {
  for (const DeviceInfo& info : list_devices())
    if (kind == (info.api == Api::cuda ? "cuda" : info.is_gpu ? "opencl_gpu" : "cpu")) return info.id;
  return {};
}

inline auto device_kinds() { return testing::Values<std::string>("cpu", "opencl_gpu", "cuda"); }

class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    id = device_id(GetParam());
    if (id.empty()) GTEST_SKIP() << "no " << GetParam() << " device";
  }

  /// Opened once a process, since that takes a GPU's driver long. It is never closed.
  Device& device() const {
    static auto& devices = *new std::map<std::string, Device>;
    return devices.try_emplace(id, id).first->second;
  }

  std::string id;
};

#define ON_EACH_DEVICE(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, device_kinds(), [](const auto& test) { return test.param; })

/// The message of the Kind of error that `action` throws.
template <class Kind = Error, class Action>
std::string failure(const Action& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

inline constexpr const char* kernels = R"(#include <compat/prelude.h>
kernel void affine(global float4* items, int count, float scale, float4 offset) {
  const int i = get_global_id(0);
  if (i < count) items[i] = items[i] * scale + offset;
}
kernel void churn(global uint* value, int turns) {
  uint h = *value;
  while (turns--) h = h * 1664525u + (h >> 13) + 1013904223u;
  *value = h;
}
kernel void duplicate(global uint* to, global const uint* from) { *to = *from; }
kernel void paint(write_only image2d_t frame, int2 size, float tag) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < size.x && y < size.y) write_imagef(frame, make_int2(x, y), make_float4(x / 255.0f, y / 255.0f, tag, 1.0f));
}
kernel void read1(global float4* out, read_only image1d_t in, sampler_t in_sampler) {
  *out = read_imagef(in, in_sampler, 2.5f);
}
kernel void read2(global float4* out, read_only image2d_t in, sampler_t in_sampler) {
  *out = read_imagef(in, in_sampler, make_float2(2.5f, 1.5f));
}
kernel void read3(global float4* out, read_only image3d_t in, sampler_t in_sampler) {
  *out = read_imagef(in, in_sampler, make_float4(2.5f, 1.5f, 1.5f, 0.0f));
})";

inline constexpr const char* one_triangle_stl =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
    "0\nendloop\nendfacet\nendsolid a\n";

/// What the kernel `churn` computes.
inline uint32_t churned(uint32_t h, int turns) {
  while (turns--) h = h * 1664525u + (h >> 13) + 1013904223u;
  return h;
}

/// So many take long enough that whatever does not wait for them sees the old value.
inline constexpr int slow_turns = 10'000'000;
inline constexpr Launch one_thread{.grid = {1}, .block = {1}};
inline constexpr Sampler by_texel{.linear = false, .normalized = false, .wrap = Wrap::clamp};

/// The size of the textures that `read1` to `read3` are given, and the index of the texel that they read.
inline Size probed_size(int dimensions) { return {5, dimensions > 1 ? 3 : 1, dimensions > 2 ? 2 : 1}; }
inline int probed_texel(int dimensions) { return std::array{2, 7, 22}[dimensions - 1]; }

}  // namespace host
