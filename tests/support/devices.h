#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "compute/devices.h"
#include "platform/program.h"
#include "platform/system.h"

namespace raykiln {

/// `cpu_as_gpu` is the CPU device, told that it is a GPU without warp votes. It takes the code that AMD's and
/// Intel's GPUs take.
enum class DeviceSlot { cpu, opencl_gpu, cuda, cpu_as_gpu };

inline const char* slot_name(DeviceSlot slot) {
  return std::array{"cpu", "opencl_gpu", "cuda", "cpu_as_gpu"}[int(slot)];
}
inline void PrintTo(DeviceSlot slot, std::ostream* out) { *out << slot_name(slot); }

/// Khronos' OpenCL loader cuts OCL_ICD_FILENAMES at its first colon, in place. A program that a test starts
/// would then see other devices under the same ids.
inline compute::DeviceList list_devices_keeping_environment() {
  constexpr const char* variable = "OCL_ICD_FILENAMES";
  const std::string drivers = platform::environment_variable(variable);
  compute::DeviceList list = compute::list_devices();
  platform::set_environment_variable(variable, drivers);
  return list;
}

inline std::optional<compute::DeviceInfo> find_slot_device(DeviceSlot slot) {
  if (slot == DeviceSlot::cpu_as_gpu) {
    auto info = find_slot_device(DeviceSlot::cpu);
    if (info) info->is_gpu = true;
    return info;
  }
  const auto backend = slot == DeviceSlot::cuda ? compute::Backend::cuda : compute::Backend::opencl;
  for (const compute::DeviceInfo& info : list_devices_keeping_environment().devices)
    if (info.backend == backend && info.is_gpu == (slot != DeviceSlot::cpu)) return info;
  return std::nullopt;
}

/// A fault can slow GL sharing for all later programs on that card, so it is provoked only on request.
inline bool may_fault_a_gpu() { return std::getenv("RAYKILN_TEST_GPU_FAULTS"); }
inline constexpr const char* gpu_faults_hint = "set RAYKILN_TEST_GPU_FAULTS=1, and run it last";

/// Opened once a process; null if the machine has none.
inline compute::Device* slot_device(DeviceSlot slot) {
  // Never closed: drivers shut down before static objects do.
  static auto& devices = *new std::array<std::unique_ptr<compute::Device>, 4>;
  auto& device = devices[int(slot)];
  if (!device)
    if (const auto info = find_slot_device(slot)) device = compute::open_device(*info);
  return device.get();
}

/// Derive a suite from this, name it in RAYKILN_ON_EVERY_DEVICE, and write its tests with TEST_P.
class DeviceTest : public testing::TestWithParam<DeviceSlot> {
 protected:
  void SetUp() override {
    if (!slot_device(GetParam())) GTEST_SKIP() << "no " << slot_name(GetParam()) << " device";
  }

  static compute::Device& device() { return *slot_device(GetParam()); }
};

}  // namespace raykiln

#define RAYKILN_ON_EVERY_DEVICE(Suite)                                                                    \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                                       \
                           testing::Values(::raykiln::DeviceSlot::cpu, ::raykiln::DeviceSlot::opencl_gpu, \
                                           ::raykiln::DeviceSlot::cuda),                                  \
                           testing::PrintToStringParamName())

/// For suites whose kernels differ between CPUs and GPUs.
#define RAYKILN_ON_EVERY_CODE_PATH(Suite)                                                      \
  RAYKILN_ON_EVERY_DEVICE(Suite);                                                              \
  INSTANTIATE_TEST_SUITE_P(NoWarps, Suite, testing::Values(::raykiln::DeviceSlot::cpu_as_gpu), \
                           testing::PrintToStringParamName())
