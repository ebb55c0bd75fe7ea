#pragma once

#include <string>
#include <vector>

#include "platform/filesystem.h"

// What this system calls the libraries that are loaded at run time, and how a user gets them.
namespace raykiln::platform {

const char* cuda_driver_library();
std::string nvrtc_library(int major);
std::string nvrtc_builtins_library(int major, int minor);
/// Where the toolkit in that folder keeps its shared libraries.
std::vector<Path> cuda_library_folders(const Path& toolkit);
/// Where NVRTC is looked for. An empty path stands for the system's own search.
std::vector<Path> usual_nvrtc_folders();

const char* oidn_library();

/// No OpenCL function may be called unless this is true.
bool has_opencl_loader();
/// Such as "the package pocl-opencl-icd".
const char* cpu_driver_name();
/// What to do about a GPU that OpenCL does not list.
const char* opencl_gpu_advice();
const char* ffmpeg_install_command();

/// In the order of compute::GraphicsContext::Api.
enum class GlInterface { glx, egl, wgl };

/// A way to OpenGL's contexts: the libraries that may have it, and the names of their functions.
struct GlEntryPoints {
  GlInterface kind;
  std::vector<const char*> libraries;
  const char *get_context, *get_display, *get_function;
};
/// The system's own comes first.
std::vector<GlEntryPoints> gl_entry_points();

}  // namespace raykiln::platform
