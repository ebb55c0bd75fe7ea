#include <gmock/gmock.h>

#include <cstdlib>
#include "support/devices.h"

namespace raykiln::compute {
namespace {

class Faults : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Faults);

void write_far_outside_a_buffer(DeviceSlot slot) {
  try {
    const auto device = open_device(find_slot_device(slot).value());
    const auto buffer = device->create_buffer(4);
    const auto kernel =
        device
            ->build(
                {.text =
                     "#include <compat/prelude.h>\nkernel void k(global int* p, ulong far) { p[far] = 1; }"})
            ->kernel("k");
    kernel->set("p", *buffer);
    kernel->set("far", uint64_t(1) << 42);
    device->launch(*kernel, {});
    device->finish();
  } catch (const DeviceFault& fault) {
    fmt::print(stderr, "{}\n", fault.what());
    std::_Exit(3);
  }
}

// In a process of its own, because the device is lost. All that it made must still be destroyed quietly.
TEST_P(Faults, AreReportedAsSuch) {
  if (!device().info().is_gpu) GTEST_SKIP() << "on a CPU, a kernel's fault is the process's";
  if (!may_fault_a_gpu()) GTEST_SKIP() << gpu_faults_hint;
  testing::FLAGS_gtest_death_test_style = "threadsafe";
  EXPECT_EXIT(write_far_outside_a_buffer(GetParam()), testing::ExitedWithCode(3), "a kernel faulted on");
}

}  // namespace
}  // namespace raykiln::compute
