// NVIDIA's driver after its documentation, with one card whose memory is the host's. It runs no kernel: a
// launch adds 1 to the integer that its first argument points to. RAYKILN_TEST_FAULT has it refuse to
// "register" or to "acquire", be "deaf" to what Direct3D writes, or "mute" towards it.
#include "windows/stand_in.h"
// It needs Direct3D's header first.
#include <cuda.h>
#include <cudaD3D11.h>

#include <algorithm>
#include <list>

struct CUarray_st {
  std::vector<char> bytes;
};

/// Each mapping is at another address, as it may be, and an old one holds rubbish.
struct CUgraphicsResource_st : stand_in::Resource {
  using Resource::Resource;
  std::list<CUarray_st> mappings;
};

using stand_in::has_fault, stand_in::note;

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_UNKNOWN          ? "CUDA_ERROR_UNKNOWN"
          : error == CUDA_ERROR_ALREADY_MAPPED ? "CUDA_ERROR_ALREADY_MAPPED"
                                               : nullptr;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { return *count = 1, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int size, CUdevice) {
  return std::strncpy(name, "Stand-in", size), CUDA_SUCCESS;
}
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return *bytes = 1 << 30, CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 8
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 6
                                                                       : 1024;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute, CUfunction) {
  return *value = 1024, CUDA_SUCCESS;
}
// The first version, which the header may rename.
CUresult elapsed_time() asm("cuEventElapsedTime");
CUresult elapsed_time() { return CUDA_SUCCESS; }

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return *address = reinterpret_cast<CUdeviceptr>(std::malloc(bytes)), CUDA_SUCCESS;
}
CUresult cuMemFree(CUdeviceptr address) { return std::free(reinterpret_cast<void*>(address)), CUDA_SUCCESS; }
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream) {
  return std::memcpy(reinterpret_cast<void*>(to), from, bytes), CUDA_SUCCESS;
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream) {
  return std::memcpy(to, reinterpret_cast<void*>(from), bytes), CUDA_SUCCESS;
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  *array = new CUarray_st{std::vector<char>(16 * shape->Width * (shape->Height + 1) * (shape->Depth + 1))};
  return CUDA_SUCCESS;
}
CUresult cuArrayDestroy(CUarray array) { return delete array, CUDA_SUCCESS; }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream) {
  std::memcpy(copy->dstArray ? copy->dstArray->bytes.data() : copy->dstHost,
              copy->srcArray ? copy->srcArray->bytes.data() : copy->srcHost,
              copy->WidthInBytes * copy->Height * copy->Depth);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        CUstream, void** arguments, void**) {
  note("launch");
  ++**static_cast<int**>(arguments[0]);
  return CUDA_SUCCESS;
}

CUresult cuGraphicsD3D11RegisterResource(CUgraphicsResource* registered, ID3D11Resource* resource,
                                         unsigned flags) {
  note("register");
  if (flags & ~(CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST | CU_GRAPHICS_REGISTER_FLAGS_TEXTURE_GATHER))
    return CUDA_ERROR_INVALID_VALUE;
  if (has_fault("register")) return CUDA_ERROR_UNKNOWN;
  *registered = new CUgraphicsResource_st(resource);
  return CUDA_SUCCESS;
}

CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource) {
  note(resource->is_acquired ? "unregister-while-acquired" : "unregister");
  delete resource;
  return CUDA_SUCCESS;
}

CUresult cuGraphicsMapResources(unsigned, CUgraphicsResource* resources, CUstream) {
  note("acquire");
  CUgraphicsResource resource = *resources;
  if (resource->is_acquired || has_fault("acquire")) return CUDA_ERROR_ALREADY_MAPPED;
  resource->is_acquired = true;
  resource->fetch();
  resource->mappings.push_back({resource->bytes});
  return CUDA_SUCCESS;
}

CUresult cuGraphicsUnmapResources(unsigned, CUgraphicsResource* resources, CUstream) {
  note("release");
  CUgraphicsResource resource = *resources;
  if (!std::exchange(resource->is_acquired, false)) return CUDA_ERROR_NOT_MAPPED;
  resource->bytes = resource->mappings.back().bytes;
  std::ranges::fill(resource->mappings.back().bytes, 0x55);
  resource->store();
  return CUDA_SUCCESS;
}

CUresult cuGraphicsResourceGetMappedPointer(CUdeviceptr* address, size_t* bytes,
                                            CUgraphicsResource resource) {
  if (!resource->is_acquired) return CUDA_ERROR_NOT_MAPPED;
  if (resource->texel_bytes != 1) return CUDA_ERROR_NOT_MAPPED_AS_POINTER;
  *address = reinterpret_cast<CUdeviceptr>(resource->mappings.back().bytes.data());
  *bytes = resource->bytes.size();
  return CUDA_SUCCESS;
}

CUresult cuGraphicsSubResourceGetMappedArray(CUarray* array, CUgraphicsResource resource, unsigned,
                                             unsigned) {
  if (!resource->is_acquired) return CUDA_ERROR_NOT_MAPPED;
  if (resource->texel_bytes == 1) return CUDA_ERROR_NOT_MAPPED_AS_ARRAY;
  *array = &resource->mappings.back();
  return CUDA_SUCCESS;
}
