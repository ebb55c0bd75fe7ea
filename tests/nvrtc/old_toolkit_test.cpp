// A program of its own, since a process loads one NVRTC.
#include <gmock/gmock.h>

#include "compute/devices.h"
#include "core/resources.h"
#include "platform/program.h"
#include "platform/system.h"
#include "render/feature_switches.h"

namespace raykiln {
namespace {

/// scripts/test fetches NVRTC 11.8, which is Debian 12's.
class OldToolkit : public testing::Test {
 protected:
  void SetUp() override {
    const std::string toolkit = platform::environment_variable("RAYKILN_TEST_OLD_CUDA");
    if (toolkit.empty()) GTEST_SKIP() << "RAYKILN_TEST_OLD_CUDA names no toolkit";
    platform::set_environment_variable("CUDA_HOME", toolkit);
  }

  static void expect_to_compile(compute::ProgramSource source, int architecture) {
    source.defines = feature_switches(true);
    source.defines["RK_VALUES"] = "3";
    source.defines["RK_HAS_LAUNCH"] = "1";
    source.fast_math = true;
    const compute::CompiledCuda compiled = compute::compile_cuda(source, architecture);
    EXPECT_EQ(compiled.compiler, "NVRTC 11.8");
    EXPECT_THAT(compiled.binary, testing::StartsWith("\177ELF")) << source.resource << source.file;
    EXPECT_EQ(compiled.log, "") << source.resource << source.file;
  }
};

TEST_F(OldToolkit, CompilesEveryKernelForMaxwell) {
  int count = 0;
  for (const Path folder : {"entry", "deform"})
    for (const auto& entry : fs::directory_iterator(data_folder() / "kernels" / folder)) {
      const Path name = entry.path().filename();
      // That one is for CPUs.
      if (name.extension() != ".cl" || name == "path_loop.cl") continue;
      expect_to_compile({.resource = folder / name}, 50);
      ++count;
    }
  EXPECT_GT(count, 15);
}

TEST_F(OldToolkit, CompilesTheDotProductAndWarpVotesOfLaterCards) {
  for (const int architecture : {61, 90})
    expect_to_compile({.resource = "entry/wavefront_trace.cl"}, architecture);
}

TEST_F(OldToolkit, CompilesTheExamplesInBands) {
  for (const char* name : {"ao.cl", "spheres.cu"})
    expect_to_compile({.file = data_folder() / "kernels/examples" / name, .wants_bands = true}, 86);
}

TEST_F(OldToolkit, FindsItsHeadersWhereAptPutsThem) {
  expect_to_compile(
      {.text = "#include <cuda_fp16.h>\n"
               "__global__ void render(float* out) { *out = __half2float(__float2half(*out)); }"},
      75);
}

}  // namespace
}  // namespace raykiln
