
#include "core/stopwatch.h"
#include "drivers/real_opencl.h"
#include "support/devices.h"

namespace {

enum class Stamps { right, all_alike, when_queued, in_other_units };
Stamps stamps = Stamps::right;

}  // namespace

/// Takes the place of OpenCL's own in this program, to give the stamps of Mesa's, Intel's and other drivers.
extern "C" int clGetEventProfilingInfo(void* event, unsigned name, size_t size, uint64_t* time,
                                       size_t* written) {
  constexpr unsigned queued = 0x1280;
  const int status = REAL(clGetEventProfilingInfo)(event, stamps == Stamps::when_queued ? queued : name, size,
                                                   time, written);
  if (stamps == Stamps::all_alike) *time = 3;
  if (stamps == Stamps::in_other_units) *time *= 50;
  return status;
}

namespace raykiln::compute {
namespace {

TEST(OpenClEvents, AgreeWithTheWallClockWhateverTheDriverStamps) {
  Device* device = slot_device(DeviceSlot::cpu);
  if (!device) GTEST_SKIP() << "no cpu device";
  const auto kernel = device
                          ->build({.text = "kernel void spin(global uint* x, int turns) {\n"
                                           "  uint h = *x;\n  while (turns--) h = h * h + 1u;\n  *x = h;\n}"})
                          ->kernel("spin");
  const auto value = device->upload(std::vector{1u});
  kernel->set("x", *value);
  kernel->set("turns", 1);
  device->launch(*kernel, {});
  device->finish();

  kernel->set("turns", 200'000'000);
  for (const Stamps kind : {Stamps::right, Stamps::all_alike, Stamps::when_queued, Stamps::in_other_units}) {
    const Stopwatch watch;
    const auto start = device->record();
    device->launch(*kernel, {});
    const auto end = device->record();
    stamps = kind;
    const double seconds = end->seconds_since(*start), wall = watch.seconds();
    stamps = Stamps::right;
    EXPECT_GT(seconds, wall / 2) << int(kind);
    EXPECT_LE(seconds, wall) << int(kind);
  }
}

}  // namespace
}  // namespace raykiln::compute
