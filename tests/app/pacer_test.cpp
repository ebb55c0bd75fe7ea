#include "render/pacer.h"

#include <gtest/gtest.h>

namespace raykiln {
namespace {

const compute::DeviceInfo large_gpu{.is_gpu = true, .compute_units = 132};

/// The time of the last of a few slices that aim at 0.1 s, on a device with 5 ms of fixed costs.
double settle(SliceSizer& sizer, double paths_per_second) {
  double seconds = 0;
  for (int slice = 0; slice < 7; ++slice) {
    const uint64_t paths = sizer.paths_for(0.1);
    seconds = 0.005 + double(paths) / paths_per_second;
    sizer.observe(paths, paths, seconds);
  }
  return seconds;
}

TEST(SliceSizer, FollowsTheDeviceUpAndDown) {
  SliceSizer sizer(large_gpu);
  for (const double rate : {2e9, 3e6, 4e8}) EXPECT_NEAR(settle(sizer, rate), 0.1, 0.001) << rate;
}

TEST(SliceSizer, IsNotThrownByOneOddSlice) {
  SliceSizer sizer(large_gpu);
  settle(sizer, 1e8);
  const uint64_t usual = sizer.paths_for(0.1);
  sizer.observe(usual, 100, 0.005);
  EXPECT_EQ(sizer.paths_for(0.1), usual) << "the end of a picture";
  sizer.observe(usual, usual, 30);
  EXPECT_GE(sizer.paths_for(0.1), usual / 4) << "a stall";
  sizer.observe(usual, usual, 1e-6);
  EXPECT_LE(sizer.paths_for(0.1), usual + 4) << "an empty sky";
}

}  // namespace
}  // namespace raykiln
