#include <gmock/gmock.h>

#include "compute/devices.h"
#include "support/error_text.h"

namespace raykiln::compute {
namespace {

using testing::AllOf, testing::HasSubstr;

TEST(DeviceChoice, AutoTakesTheBestAndAllTakesEachCardOnce) {
  const DeviceList list = list_devices();
  ASSERT_FALSE(list.devices.empty());
  EXPECT_EQ(choose_devices("auto").size(), 1);
  EXPECT_EQ(choose_devices("auto")[0].id(), list.devices[0].id());
  EXPECT_EQ(choose_devices("auto", Backend::opencl)[0].id(), "opencl:0");
  EXPECT_EQ(choose_devices("OpenCL:0, opencl").size(), 1);
  const std::vector<DeviceInfo> all = choose_devices("all");
  for (const DeviceInfo& device : list.devices)
    EXPECT_EQ(std::count_if(all.begin(), all.end(),
                            [&](const DeviceInfo& chosen) {
                              return device.uuid.empty() ? chosen.id() == device.id()
                                                         : chosen.uuid == device.uuid;
                            }),
              1)
        << device.id();
}

TEST(DeviceChoice, WhatIsWrongIsSaid) {
  for (const char* choice : {"gpu", "", "cuda:", "opencl:-1", "opencl:0x", "cpu,"})
    EXPECT_THAT([&] { choose_devices(choice); },
                testing::ThrowsMessage<UsageError>(HasSubstr(fmt::format("--device {}: expected", choice))));
  EXPECT_THAT(error_text([] { choose_devices("opencl:99"); }),
              AllOf(HasSubstr("--device opencl:99"), HasSubstr("has opencl:0 (")));
  EXPECT_THAT(error_text([] { choose_devices("cpu", Backend::cuda); }), HasSubstr("only under CUDA"));
  for (const MissingBackend& missing : list_devices().missing)
    EXPECT_THAT(error_text([&] { choose_devices(backend_name(missing.backend)); }),
                HasSubstr(missing.reason));
}

}  // namespace
}  // namespace raykiln::compute
