#include <gmock/gmock.h>

#include "compute/devices.h"

namespace raykiln {
namespace {

TEST(CudaKernels, CompileWithNoFeaturesAndWithAll) {
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  for (const std::string entry :
       {"bake_albedos", "resolve", "train_lights", "wavefront_camera", "wavefront_trace", "wavefront_shade"})
    for (const char* on : {"0", "1"}) {
      const compute::CompiledCuda compiled =
          compute::compile_cuda({.resource = "entry/" + entry + ".cl",
                                 .defines = {{"RK_HAS_INSTANCES", on},
                                             {"RK_HAS_CUTOUTS", *on == '1' ? "2" : "0"},
                                             {"RK_HAS_EXTRA_LOBES", on},
                                             {"RK_HAS_EXTRA_MAPS", on},
                                             {"RK_HAS_MEDIA", on}},
                                 .fast_math = true});
      EXPECT_THAT(compiled.binary, testing::StartsWith("\177ELF")) << entry;
      EXPECT_EQ(compiled.log, "") << entry;
    }
}

}  // namespace
}  // namespace raykiln
