#include "platform/drivers.h"

namespace raykiln::platform {

const char* cuda_driver_library() { return "libcuda.so.1"; }

std::string nvrtc_library(int major) {
  return "libnvrtc.so." + (major == 11 ? "11.2" : std::to_string(major));
}

std::string nvrtc_builtins_library(int major, int minor) {
  return "libnvrtc-builtins.so." + std::to_string(major) + '.' + std::to_string(minor);
}

std::vector<Path> cuda_library_folders(const Path& toolkit) { return {toolkit / "lib64", toolkit / "lib"}; }

std::vector<Path> usual_nvrtc_folders() { return {{}, "/usr/local/cuda/lib64", "/opt/cuda/lib64"}; }

const char* oidn_library() { return "libOpenImageDenoise.so.2"; }

bool has_opencl_loader() { return true; }

const char* cpu_driver_name() { return "the package pocl-opencl-icd"; }

const char* opencl_gpu_advice() {
  return "Mesa's driver offers a GPU only if RUSTICL_ENABLE names its kind, such as radeonsi or iris";
}

const char* ffmpeg_install_command() { return "sudo apt install ffmpeg"; }

std::vector<GlEntryPoints> gl_entry_points() {
  return {{GlInterface::glx,
           {"libGLX.so.0", "libGL.so.1"},
           "glXGetCurrentContext",
           "glXGetCurrentDisplay",
           "glXGetProcAddressARB"},
          {GlInterface::egl,
           {"libEGL.so.1"},
           "eglGetCurrentContext",
           "eglGetCurrentDisplay",
           "eglGetProcAddress"}};
}

}  // namespace raykiln::platform
