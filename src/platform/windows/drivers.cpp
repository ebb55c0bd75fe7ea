#include "platform/drivers.h"

#include "platform/libraries.h"
#include "platform/system.h"

namespace raykiln::platform {

const char* cuda_driver_library() { return "nvcuda.dll"; }

std::string nvrtc_library(int major) {
  return "nvrtc64_" + std::to_string(major == 11 ? 112 : 10 * major) + "_0.dll";
}

std::string nvrtc_builtins_library(int major, int minor) {
  return "nvrtc-builtins64_" + std::to_string(major) + std::to_string(minor) + ".dll";
}

// Version 13 has moved them: the installer's to the first, and PyPI's to the second.
std::vector<Path> cuda_library_folders(const Path& toolkit) {
  return {toolkit / "bin/x64", toolkit / "bin/x86_64", toolkit / "bin"};
}

std::vector<Path> usual_nvrtc_folders() {
  const Path toolkit = environment_variable("CUDA_PATH");
  std::vector<Path> folders = toolkit.is_absolute() ? cuda_library_folders(toolkit) : std::vector<Path>();
  folders.insert(folders.begin(), Path());
  return folders;
}

const char* oidn_library() { return "OpenImageDenoise.dll"; }

// It comes with a driver, so it is linked to load at the first call.
bool has_opencl_loader() {
  static const bool is_loaded = open_library("OpenCL.dll") != nullptr;
  return is_loaded;
}

const char* cpu_driver_name() { return "Intel's CPU Runtime for OpenCL"; }

const char* opencl_gpu_advice() { return "It is part of the graphics driver from NVIDIA, AMD or Intel"; }

const char* ffmpeg_install_command() { return "winget install ffmpeg"; }

std::vector<GlEntryPoints> gl_entry_points() {
  return {
      {GlInterface::wgl, {"opengl32.dll"}, "wglGetCurrentContext", "wglGetCurrentDC", "wglGetProcAddress"}};
}

}  // namespace raykiln::platform
