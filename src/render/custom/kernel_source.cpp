#include "render/custom/kernel_source.h"

#include <algorithm>

#include "compute/source/includes.h"

namespace raykiln {
namespace {

/// OpenCL C has no variadic macros, so this only goes before the call.
std::string limited_printf(ivec2 thread, bool is_cuda_source) {
  const char* condition =
      is_cuda_source
          ? "blockIdx.x * blockDim.x + threadIdx.x != {}u || blockIdx.y * blockDim.y + threadIdx.y != {}u"
          : "get_global_id(0) != {}u || get_global_id(1) != {}u";
  return "(" + fmt::format(fmt::runtime(condition), thread.x, thread.y) + ") ? 0 : printf";
}

}  // namespace

compute::ProgramSource kernel_source(const KernelSettings& kernel) {
  compute::ProgramSource source{.resource = kernel.file.empty() ? "entry/" + kernel.name + ".cl" : "",
                                .file = kernel.file,
                                .defines = kernel.defines,
                                .confines_includes = !kernel.scene_without_consent.empty(),
                                .wants_bands = true};
  if (kernel.print_pixel)
    source.defines["printf"] =
        limited_printf(*kernel.print_pixel, kernel.plain && lowercase_extension(kernel.file) == ".cu");
  return source;
}

bool includes_raykiln_header(const KernelSettings& kernel, compute::Backend backend) {
  return std::ranges::count(compute::expand_includes(kernel_source(kernel), backend).built_in,
                            "kernels/raykiln.h") > 0;
}

std::vector<Path> kernel_files(const KernelSettings& kernel) {
  if (kernel.file.empty()) return {};
  try {
    return compute::expand_includes(kernel_source(kernel), compute::Backend::opencl).files;
  } catch (const compute::BuildError& error) {
    return error.files();
  }
}

bool may_use_camera(const compute::SourceWords& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    const bool is_of_view =
        word.find("camera") != std::string::npos || word.starts_with("rk_to_") || word == "rk_ray_through";
    return word == "##" || word == "camera" ||
           (word.starts_with("rk_") && is_of_view && word != "rk_camera_hit");
  });
}

}  // namespace raykiln
