// The system's OpenCL, with cl_khr_d3d11_sharing added after its specification. Where RAYKILN_TEST_SUFFIX is
// NV, it is cl_nv_d3d11_sharing. RAYKILN_TEST_FAULT has it refuse the "context", to "register" or to
// "acquire", lack its "functions", be "deaf" to what Direct3D writes, or "mute" towards it.
#include <CL/cl_d3d11.h>

#include <map>

#include "real_opencl.h"
#include "windows/stand_in.h"

namespace {

using stand_in::has_fault, stand_in::note, stand_in::Resource;

constexpr size_t origin[3] = {};

std::map<cl_context, void*> direct3d_of;
std::map<cl_mem, Resource> shared;

std::string suffix() {
  char value[8] = "";
  GetEnvironmentVariableA("RAYKILN_TEST_SUFFIX", value, sizeof(value));
  return value;
}

cl_mem from_resource(cl_context context, cl_mem_object_type type, ID3D11Resource* resource, cl_int* status) {
  note("register");
  Resource made(resource);
  *status = !direct3d_of[context] ? CL_INVALID_CONTEXT
            : has_fault("register") || made.device.Get() != direct3d_of[context]
                ? CL_INVALID_D3D11_RESOURCE_KHR
                : CL_SUCCESS;
  if (*status != CL_SUCCESS) return nullptr;
  const cl_image_format format{CL_RGBA, cl_channel_type(made.texel_bytes == 16 ? CL_FLOAT : CL_UNORM_INT8)};
  const cl_image_desc shape{type, made.size[0], made.size[1], made.size[2]};
  cl_mem memory = type == CL_MEM_OBJECT_BUFFER
                      ? REAL(clCreateBuffer)(context, CL_MEM_READ_WRITE, made.size[0], nullptr, status)
                      : REAL(clCreateImage)(context, CL_MEM_READ_WRITE, &format, &shape, nullptr, status);
  shared.emplace(memory, std::move(made));
  return memory;
}

cl_mem from_buffer(cl_context context, cl_mem_flags, ID3D11Buffer* buffer, cl_int* status) {
  return from_resource(context, CL_MEM_OBJECT_BUFFER, buffer, status);
}

template <class Texture, cl_mem_object_type type, D3D11_RESOURCE_DIMENSION dimension>
cl_mem from_texture(cl_context context, cl_mem_flags, Texture* texture, UINT subresource, cl_int* status) {
  D3D11_RESOURCE_DIMENSION kind{};
  texture->GetType(&kind);
  if (kind == dimension && subresource == 0) return from_resource(context, type, texture, status);
  *status = CL_INVALID_VALUE;
  return nullptr;
}

cl_int acquire(cl_command_queue queue, cl_uint, const cl_mem* memory, cl_uint, const cl_event*, cl_event*) {
  note("acquire");
  Resource& resource = shared.at(*memory);
  if (resource.is_acquired || has_fault("acquire")) return CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR;
  resource.is_acquired = true;
  resource.fetch();
  const void* bytes = resource.bytes.data();
  return resource.texel_bytes == 1 ? REAL(clEnqueueWriteBuffer)(queue, *memory, CL_TRUE, 0, resource.size[0],
                                                                bytes, 0, nullptr, nullptr)
                                   : REAL(clEnqueueWriteImage)(queue, *memory, CL_TRUE, origin, resource.size,
                                                               0, 0, bytes, 0, nullptr, nullptr);
}

cl_int release(cl_command_queue queue, cl_uint, const cl_mem* memory, cl_uint, const cl_event*, cl_event*) {
  note("release");
  Resource& resource = shared.at(*memory);
  if (!std::exchange(resource.is_acquired, false)) return CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR;
  void* bytes = resource.bytes.data();
  const cl_int status = resource.texel_bytes == 1
                            ? REAL(clEnqueueReadBuffer)(queue, *memory, CL_TRUE, 0, resource.size[0], bytes,
                                                        0, nullptr, nullptr)
                            : REAL(clEnqueueReadImage)(queue, *memory, CL_TRUE, origin, resource.size, 0, 0,
                                                       bytes, 0, nullptr, nullptr);
  resource.store();
  return status;
}

/// The header's own type checks each function.
template <class Declared>
void* as(Declared function) {
  return reinterpret_cast<void*>(function);
}

}  // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t value_size, void* value,
                       size_t* size_ret) {
  if (name != CL_DEVICE_EXTENSIONS) return REAL(clGetDeviceInfo)(device, name, value_size, value, size_ret);
  const std::string list = suffix() == "KHR"  ? "cl_khr_d3d11_sharing"
                           : suffix() == "NV" ? "cl_nv_d3d11_sharing"
                                              : "";
  if (size_ret) *size_ret = list.size() + 1;
  if (value) std::strncpy(static_cast<char*>(value), list.c_str(), value_size);
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char* name) {
  const std::pair<const char*, void*> functions[] = {
      {"clCreateFromD3D11Buffer", as<clCreateFromD3D11BufferKHR_fn>(from_buffer)},
      {"clCreateFromD3D11Texture2D",
       as<clCreateFromD3D11Texture2DKHR_fn>(
           from_texture<ID3D11Texture2D, CL_MEM_OBJECT_IMAGE2D, D3D11_RESOURCE_DIMENSION_TEXTURE2D>)},
      {"clCreateFromD3D11Texture3D",
       as<clCreateFromD3D11Texture3DKHR_fn>(
           from_texture<ID3D11Texture3D, CL_MEM_OBJECT_IMAGE3D, D3D11_RESOURCE_DIMENSION_TEXTURE3D>)},
      {"clEnqueueAcquireD3D11Objects", as<clEnqueueAcquireD3D11ObjectsKHR_fn>(acquire)},
      {"clEnqueueReleaseD3D11Objects", as<clEnqueueReleaseD3D11ObjectsKHR_fn>(release)}};
  for (const auto& [stem, function] : functions)
    if (stem + suffix() == name && !has_fault("functions")) return function;
  return nullptr;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* errcode_ret) {
  std::vector<cl_context_properties> others;
  void* direct3d = nullptr;
  for (; *properties; properties += 2)
    if (*properties == CL_CONTEXT_D3D11_DEVICE_KHR)
      direct3d = reinterpret_cast<void*>(properties[1]);
    else
      others.insert(others.end(), properties, properties + 2);
  others.push_back(0);
  if (direct3d && has_fault("context")) {
    *errcode_ret = CL_INVALID_D3D11_DEVICE_KHR;
    return nullptr;
  }
  cl_context context = REAL(clCreateContext)(others.data(), count, devices, notify, data, errcode_ret);
  direct3d_of[context] = direct3d;
  return context;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                              const cl_event* earlier, cl_event* event) {
  note("launch");
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, earlier,
                                      event);
}

cl_int clReleaseMemObject(cl_mem memory) {
  if (const auto found = shared.find(memory); found != shared.end()) {
    note(found->second.is_acquired ? "unregister-while-acquired" : "unregister");
    shared.erase(found);
  }
  return REAL(clReleaseMemObject)(memory);
}
