// Takes the place of this folder in a build without CUDA.

#include "compute/cuda/cuda_backend.h"
#include "compute/devices.h"

namespace raykiln::compute {

std::optional<std::string> why_no_cuda_compiler() {
  return "raykiln was built without CUDA; install the CUDA toolkit, and build again with RAYKILN_CUDA on";
}

CompiledCuda compile_cuda(const ProgramSource&, int) { throw Error("{}", *why_no_cuda_compiler()); }
DeviceList cuda::list_devices() { throw Error("{}", *why_no_cuda_compiler()); }
std::unique_ptr<Device> cuda::open_device(const DeviceInfo&) { throw Error("{}", *why_no_cuda_compiler()); }

void* cuda::thread_context() { return nullptr; }
void cuda::set_thread_context(void*) {}

}  // namespace raykiln::compute
