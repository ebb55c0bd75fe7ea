#include "compute/cuda/compiler.h"

#include <nvrtc.h>

#include <algorithm>

#include "compute/backend.h"
#include "compute/cuda/library.h"
#include "compute/devices.h"
#include "compute/source/signatures.h"
#include "compute/source/wide_longs.h"
#include "core/text.h"
#include "platform/drivers.h"
#include "platform/system.h"

namespace raykiln::compute::cuda {
namespace {

constexpr int oldest_nvrtc = 11, newest_nvrtc = 14;

/// The nearest `include` folder above the library that has the toolkit's headers. NVIDIA's installer puts it
/// beside `lib64`, and apt puts the two in /usr/include and /usr/lib/x86_64-linux-gnu.
Path headers_for(const Path& library) {
  std::error_code ignored;
  for (Path folder = real_folder_of(library); folder.has_relative_path(); folder = folder.parent_path())
    if (exists(folder / "include/cuda_fp16.h", ignored)) return folder / "include";
  return {};
}

struct Nvrtc : Library {
  explicit Nvrtc(void* handle) : Library(handle, "NVRTC") {
    nvrtcVersion(&major, &minor);
    int count = 0;
    nvrtcGetNumSupportedArchs(&count);
    architectures.resize(count);
    nvrtcGetSupportedArchs(architectures.data());
    Path file = platform::binary_holding(reinterpret_cast<void*>(nvrtcVersion));
    headers = headers_for(file);
    // Early versions, and all on Windows, look for their second library only on the system's path.
    platform::open_library(file.replace_filename(platform::nvrtc_builtins_library(major, minor)));
  }

  RAYKILN_CUDA_FUNCTION(nvrtcVersion);
  RAYKILN_CUDA_FUNCTION(nvrtcGetNumSupportedArchs);
  RAYKILN_CUDA_FUNCTION(nvrtcGetSupportedArchs);
  RAYKILN_CUDA_FUNCTION(nvrtcGetErrorString);
  RAYKILN_CUDA_FUNCTION(nvrtcCreateProgram);
  RAYKILN_CUDA_FUNCTION(nvrtcDestroyProgram);
  RAYKILN_CUDA_FUNCTION(nvrtcCompileProgram);
  RAYKILN_CUDA_FUNCTION(nvrtcGetProgramLogSize);
  RAYKILN_CUDA_FUNCTION(nvrtcGetProgramLog);
  RAYKILN_CUDA_FUNCTION(nvrtcGetCUBINSize);
  RAYKILN_CUDA_FUNCTION(nvrtcGetCUBIN);
  RAYKILN_CUDA_FUNCTION(nvrtcGetPTXSize);
  RAYKILN_CUDA_FUNCTION(nvrtcGetPTX);

  int major = 0, minor = 0;
  std::vector<int> architectures;  ///< Ascending.
  Path headers;                    ///< The toolkit's, such as cuda_fp16.h; empty if there are none.

  std::string name() const { return fmt::format("NVRTC {}.{}", major, minor); }
};

/// The newest version in the first of these folders that has it; an empty path stands for the system's own.
void* open_nvrtc(int newest, const std::vector<Path>& folders) {
  for (int major = newest; major >= oldest_nvrtc; --major)
    for (const Path& folder : folders)
      if (void* handle = platform::open_library(folder / platform::nvrtc_library(major))) return handle;
  return nullptr;
}

Nvrtc load_nvrtc(int newest) {
  if (const Path home = platform::environment_variable("CUDA_HOME"); !home.empty())
    if (void* handle = open_nvrtc(newest, platform::cuda_library_folders(home))) return Nvrtc(handle);
  std::vector<Path> folders = platform::usual_nvrtc_folders();
  folders.insert(folders.end(), further_nvrtc_folders().begin(), further_nvrtc_folders().end());
  if (void* handle = open_nvrtc(newest, folders)) return Nvrtc(handle);
  throw Error(
      "NVRTC (such as {}), in a version from 11.2 to the driver's own, was not found; install the CUDA "
      "toolkit, or set CUDA_HOME",
      platform::nvrtc_library(12));
}

/// The first call chooses the version: a driver refuses the output of a later major one.
const Nvrtc& nvrtc(int newest = newest_nvrtc) {
  static const Nvrtc api = load_nvrtc(newest);
  return api;
}

class Compilation {
 public:
  explicit Compilation(const ExpandedSource& source) {
    const std::string text = sizeof(long) == 8 ? source.text : with_wide_longs(source.text);
    // The name is made up, so that NVRTC does not look for headers beside the real file a second time.
    check(nvrtc().nvrtcCreateProgram(&program_, text.c_str(), "program.cu", 0, nullptr, nullptr));
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() { nvrtc().nvrtcDestroyProgram(&program_); }

  nvrtcResult run(const std::vector<std::string>& options) {
    std::vector<const char*> pointers(options.size());
    std::transform(options.begin(), options.end(), pointers.begin(),
                   [](const std::string& option) { return option.c_str(); });
    return nvrtc().nvrtcCompileProgram(program_, pointers.size(), pointers.data());
  }

  std::string output(auto get_size, auto get) const {
    size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    check(get(program_, bytes.data()));
    return bytes;
  }

 private:
  static void check(nvrtcResult status) {
    if (status != NVRTC_SUCCESS) throw DeviceError("NVRTC failed: {}", nvrtc().nvrtcGetErrorString(status));
  }

  nvrtcProgram program_ = nullptr;
};

/// Rewrites NVRTC's "FILE(LINE): " as "FILE:LINE: ", which editors and our other messages use.
std::string with_usual_places(std::string log) {
  log.resize(std::min(log.find('\0'), log.size()));
  for (size_t close = 0; (close = log.find("): ", close + 1)) != std::string::npos;) {
    const size_t open = log.find_last_not_of("0123456789", close - 1);
    const std::string_view rest = std::string_view(log).substr(close + 3);
    const bool is_message = rest.starts_with("error") || rest.starts_with("warning") ||
                            rest.starts_with("note") || rest.starts_with("catastrophic");
    if (!is_message || open == std::string::npos || log[open] != '(' || open + 1 == close) continue;
    log[open] = ':';
    log.erase(close, 1);
  }
  return std::string(trim(log));
}

}  // namespace

void check_compiler(int architecture, int driver_version) {
  const Nvrtc& api = nvrtc(driver_version / 1000);
  if (architecture < api.architectures.front())
    throw Error("NVRTC {}.{} no longer compiles for sm_{}; use OpenCL, or install an older CUDA toolkit",
                api.major, api.minor, architecture);
}

CompiledBinary compile(const ExpandedSource& source, int architecture, bool fast_math) {
  const Nvrtc& api = nvrtc();
  const auto newer = std::upper_bound(api.architectures.begin() + 1, api.architectures.end(), architecture);
  const bool is_known = newer[-1] >= architecture;
  std::vector<std::string> options{
      is_known ? fmt::format("-arch=sm_{}", architecture) : fmt::format("-arch=compute_{}", newer[-1]),
      "-default-device", "-std=c++17"};
  // Warning 177 is for each function of a header that a kernel does not use.
  options.emplace_back("-diag-suppress=177");
  if (!api.headers.empty()) options.push_back("-I" + api.headers.string());
  if (fast_math) options.insert(options.end(), {"-ftz=true", "-prec-div=false", "-prec-sqrt=false"});
  std::string compiler = api.name();
  for (const std::string& option : options) compiler += ' ' + option;
  const CacheEntry entry({source.text, compiler});
  if (auto cached = entry.load()) return std::move(*cached);

  Compilation compilation(source);
  const nvrtcResult status = compilation.run(options);
  CompiledBinary compiled{
      .log = with_usual_places(compilation.output(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog))};
  if (status != NVRTC_SUCCESS)
    throw source.failure(compiled.log.empty() ? api.nvrtcGetErrorString(status) : compiled.log);
  compiled.binary = is_known ? compilation.output(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                             : compilation.output(api.nvrtcGetPTXSize, api.nvrtcGetPTX);
  entry.store(compiled);
  return compiled;
}

std::vector<Signature> signatures_in(const ExpandedSource& source, int architecture) {
  return read_signatures(
      source.text, Backend::cuda,
      fmt::format(
          "#define __CUDA_ARCH__ {}\n#define __CUDACC_VER_MAJOR__ {}\n#define __CUDACC_VER_MINOR__ {}\n",
          architecture * 10, nvrtc().major, nvrtc().minor));
}

}  // namespace raykiln::compute::cuda

namespace raykiln::compute {

std::optional<std::string> why_no_cuda_compiler() {
  try {
    cuda::nvrtc();
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

CompiledCuda compile_cuda(const ProgramSource& source, int architecture) {
  const ExpandedSource expanded =
      expand_for_device(source, {.backend = Backend::cuda, .is_gpu = true, .has_warps = architecture >= 70});
  CompiledBinary compiled = cuda::compile(expanded, architecture, source.fast_math);
  return {std::move(compiled.binary), std::move(compiled.log), cuda::signatures_in(expanded, architecture),
          cuda::nvrtc().name()};
}

}  // namespace raykiln::compute
