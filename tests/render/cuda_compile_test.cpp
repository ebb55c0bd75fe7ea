#include <gmock/gmock.h>

#include "compute/devices.h"
#include "render/feature_switches.h"

namespace raykiln {
namespace {

TEST(CudaKernels, CompileWithNoFeaturesAndWithAll) {
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  for (const std::string entry :
       {"bake_albedos", "resolve", "fit_guides", "trace_photons", "train", "wavefront_finish", "coverage",
        "aovs", "cast", "finish_image", "wavefront_camera", "wavefront_trace", "wavefront_shade"})
    for (const bool on : {false, true}) {
      const compute::CompiledCuda compiled = compute::compile_cuda(
          {.resource = "entry/" + entry + ".cl", .defines = feature_switches(on), .fast_math = true});
      EXPECT_THAT(compiled.binary, testing::StartsWith("\177ELF")) << entry;
      EXPECT_EQ(compiled.log, "") << entry;
    }
}

TEST(CudaKernels, TheBvhBuilderCompiles) {
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  for (const char* file : {"bvh/split.cl", "bvh/collapse.cl"})
    EXPECT_EQ(compute::compile_cuda({.resource = file, .defines = {{"RK_TEAM", "1024"}}}).log, "") << file;
}

TEST(CudaKernels, TheDenoiserCompilesWithAndWithoutTensorCores) {
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  for (const std::string entry : {"features", "network", "pyramid", "correct", "history", "quick_filter"})
    for (const char* tensor_cores : {"0", "1"}) {
      const compute::CompiledCuda compiled =
          compute::compile_cuda({.resource = "entry/" + entry + ".cl",
                                 .defines = {{"RK_TENSOR_CORES", tensor_cores}},
                                 .fast_math = true},
                                75);
      EXPECT_THAT(compiled.binary, testing::StartsWith("\177ELF")) << entry;
      EXPECT_EQ(compiled.log, "") << entry;
    }
}

}  // namespace
}  // namespace raykiln
