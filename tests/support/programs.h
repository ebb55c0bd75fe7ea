#pragma once

#include <vector>

#include "platform/libraries.h"
#include "support/system.h"

namespace raykiln {

inline Path beside_this_program(const std::string& name) {
  return platform::binary_holding(reinterpret_cast<void*>(&beside_this_program)).replace_filename(name);
}

inline Path program_beside_this(const std::string& name) {
  return beside_this_program(name + (on_windows ? ".exe" : ""));
}

/// The variable under which a program finds tests/drivers/stand_in_ffmpeg.cpp as ffmpeg, in that folder.
inline std::string with_stand_in_ffmpeg(const Path& folder) {
  const Path stand_in = program_beside_this("stand-in-ffmpeg");
  copy_file(stand_in, folder / ("ffmpeg" + stand_in.extension().string()));
  return "PATH=" + folder.string() + (on_windows ? "" : ":/usr/bin:/bin");
}

/// The variables under which a program sees an OpenCL device with this fault, ahead of a sound one. See
/// tests/drivers/faulty_opencl.cpp.
inline std::vector<std::string> with_faulty_device(const std::string& fault) {
  return {"LD_PRELOAD=" +
              beside_this_program(on_windows ? "faulty-opencl/OpenCL.dll" : "faulty-opencl.so").string(),
          "RAYKILN_TEST_FAULT=" + fault, "CUDA_VISIBLE_DEVICES=-1"};
}

}  // namespace raykiln
