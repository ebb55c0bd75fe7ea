#include <gmock/gmock.h>

#include <cmath>

#include "support/devices.h"

namespace raykiln::compute {
namespace {

/// Each expression, and what OpenCL C defines it to be. The inputs come from the host, so nothing is folded.
const std::vector<std::pair<std::string, double>> prelude_cases = {
    {"(a * b - a / 2.0f + -b).z", 10.5},
    {"(2 * a).y + (1.0f / b).x", 4.25},
    {"(c += a, c *= 2.0f, c.y)", 8},
    {"dot(a, b)", 32},
    {"cross(a, b).y", 6},
    {"length(make_float2(a.z, b.x))", 5},
    {"distance(a, b)", std::sqrt(27)},
    {"normalize(a).x", 1 / std::sqrt(14)},
    {"normalize(a - a).x", 0},
    {"mix(a, b, 0.25f).y", 2.75},
    {"mix(a, b, a).y", 8},
    {"clamp(a, 1.5f, 2.5f).z", 2.5},
    {"clamp((int)a.z, 0, 2)", 2},
    {"min(a, 2.0f).z + max(a, b).x", 6},
    {"fmin(a, b).x + fmax(a.x, 7.0f)", 8},
    {"fabs(-a).y + floor(-a / 2.0f).x", 1},
    {"sqrt(b).x + pow(a, a).z", 29},
    {"log(exp(a)).y", 2},
    {"fma(a, b, a).y", 12},
    {"smoothstep(0.0f, 4.0f, a).x", 0.15625},
    {"step(2.0f, a).y + step(b, a).x", 1},
    {"sign(a - 2.0f).x + sign(a.x - 1.0f)", -1},
    {"native_sin(a.x) + native_cos(a.y)", std::sin(1) + std::cos(2)},
    {"native_log(native_exp(a.y))", 2},
    {"native_exp2(a.z) + native_log2(b.x)", 10},
    {"native_powr(a.y, a.z)", 8},
    {"native_sqrt(b.x) + native_rsqrt(b.x)", 2.5},
    {"native_recip(b.x) + native_divide(a.z, a.y)", 1.75},
    {"as_float(as_uint(a.x) + 0x800000u)", 2},
    {"as_int(-a.x) < 0", 1},
    {"rk_dot_bytes(u, 0x01000002u, 5u)", 0x12 + 2 * 0x78 + 5},
    {"popcount(u)", 13},
    {"clz(u)", 3},
    {"mul_hi(u, 0x100u)", 0x12},
    {"rk_reverse_bits(u) == 0x1e6a2c48u", 1},
    {"rk_permute_bytes(u, ~u, 0x7c03u) == 0xed877812u", 1},
    {"(make_int2(a.x, a.y) * 3 - make_int2(1, 1)).y", 5},
    {"((make_uint4(u, u, u, u) >> 4) & 0xfu).w", 7},
    {"convert_int3(a * 1.5f).z", 4},
    {"rk_float4(rk_splat3(a.y), 9.0f).z", 2},
    {"table[u & 1u] + thrice(a.y)", 13},
    {"M_PI_F * M_1_PI_F", 1},
    {"FLT_MAX * a.x < INFINITY", 1}};

std::string prelude_source() {
  std::string text = R"(#include <compat/prelude.h>
RK_CONSTANT float table[2] = {7.0f, 8.0f};
RK_NOINLINE float thrice(float x) { return 3.0f * x; }
RK_INLINE void put(RK_LOCAL uint* slot, uint value) { *slot = value; }
kernel RK_BLOCK(64, 1) void warps(global uint4* RK_RESTRICT out, global uint* counter) {
  RK_LOCAL_ARRAY(uint, ids, 64);
  const uint id = get_global_id(0);
  put(ids + id, id);
  out[id] = make_uint4(RK_WARP_SIZE, rk_lane(), rk_ballot(id % 3 == 0), rk_broadcast(ids[id], RK_WARP_SIZE - 1));
  atomic_inc(counter);
}
kernel void evaluate(global float* out, global const float4* in, uint u) {
  const float3 a = rk_xyz(rk_load4(in)), b = rk_xyz(in[1]);
  float3 c = a;
)";
  for (const auto& [expression, value] : prelude_cases) text += "*out++ = " + expression + ";\n";
  return text + "}";
}

class Prelude : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Prelude);

TEST_P(Prelude, FunctionsMeanWhatTheyDoInOpenCl) {
  const auto evaluate =
      device()
          .build(
              {.text = prelude_source(), .max_registers = [](const auto&) { return 64; }, .fast_math = true})
          ->kernel("evaluate");
  const auto in = device().upload(std::array{vec4(1, 2, 3, 0), vec4(4, 5, 6, 0)});
  const auto out = device().create_buffer(prelude_cases.size() * sizeof(float));
  evaluate->set("out", *out);
  evaluate->set("in", *in);
  evaluate->set("u", 0x12345678u);
  device().launch(*evaluate, {.block = ivec3(1)});
  const auto results = out->read<float>();
  // Intel's own natives have 12 bits, as OpenCL allows, and it normalizes zero to NaN. Built-in kernels need
  // neither.
  const bool is_intel = device().info().driver.starts_with("Intel");
  for (size_t i = 0; i < results.size(); ++i) {
    const std::string_view text = prelude_cases[i].first;
    if (is_intel && (text.starts_with("native_") || text == "normalize(a - a).x")) continue;
    EXPECT_NEAR(results[i], prelude_cases[i].second, 2e-5) << text;
  }
}

TEST_P(Prelude, WarpsVoteAndBroadcast) {
  const auto warps =
      device()
          .build(
              {.text = prelude_source(), .max_registers = [](const auto&) { return 64; }, .fast_math = true})
          ->kernel("warps");
  const auto out = device().create_buffer(64 * sizeof(uvec4)), counter = device().upload(std::array{100u});
  warps->set("out", *out);
  warps->set("counter", *counter);
  device().launch(*warps, {.threads = {64, 1, 1}});
  const uint32_t size = device().info().has_warps ? 32 : 1;
  const auto results = out->read<uvec4>();
  for (uint32_t id = 0; id < 64; ++id) {
    const uint32_t first = id / size * size;
    uint32_t votes = 0;
    for (uint32_t lane = 0; lane < size; ++lane) votes |= uint32_t((first + lane) % 3 == 0) << lane;
    EXPECT_EQ(results[id], uvec4(size, id % size, votes, first + size - 1)) << id;
  }
  EXPECT_EQ(counter->read<uint32_t>()[0], 164);
}

TEST(CudaPrelude, CompilesWithoutAGpuOrAWarning) {
  if (const auto reason = why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  const CompiledCuda compiled = compile_cuda({.text = prelude_source()});
  EXPECT_THAT(compiled.binary, testing::StartsWith("\177ELF"));
  EXPECT_EQ(compiled.log, "");
  ASSERT_EQ(compiled.signatures.size(), 2);
  EXPECT_EQ(compiled.signatures[0].entry, "warps");
  EXPECT_EQ(compiled.signatures[0].parameters[0].type, "uint4*");
}

}  // namespace
}  // namespace raykiln::compute
