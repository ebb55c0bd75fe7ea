#pragma once

#include <vector>

#include "core/files.h"

namespace raykiln {

inline Path beside_this_program(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

/// The variables under which a program sees an OpenCL device with this fault, ahead of a sound one. See
/// tests/drivers/faulty_opencl.cpp.
inline std::vector<std::string> with_faulty_device(const std::string& fault) {
  return {"LD_PRELOAD=" + beside_this_program("faulty-opencl.so").string(), "RAYKILN_TEST_FAULT=" + fault,
          "CUDA_VISIBLE_DEVICES="};
}

}  // namespace raykiln
