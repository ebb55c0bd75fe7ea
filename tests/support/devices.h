#pragma once

#include <gtest/gtest.h>

#include <array>

#include "compute/devices.h"

namespace raykiln {

enum class DeviceSlot { cpu, opencl_gpu, cuda };

inline const char* slot_name(DeviceSlot slot) { return std::array{"cpu", "opencl_gpu", "cuda"}[int(slot)]; }
inline void PrintTo(DeviceSlot slot, std::ostream* out) { *out << slot_name(slot); }

inline std::optional<compute::DeviceInfo> find_slot_device(DeviceSlot slot) {
  const auto backend = slot == DeviceSlot::cuda ? compute::Backend::cuda : compute::Backend::opencl;
  for (const compute::DeviceInfo& info : compute::list_devices().devices)
    if (info.backend == backend && info.is_gpu == (slot != DeviceSlot::cpu)) return info;
  return std::nullopt;
}

/// Opened once a process; null if the machine has none.
inline compute::Device* slot_device(DeviceSlot slot) {
  // Never closed: drivers shut down before static objects do.
  static auto& devices = *new std::array<std::unique_ptr<compute::Device>, 3>;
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
