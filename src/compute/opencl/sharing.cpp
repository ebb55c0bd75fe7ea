#include "compute/opencl/sharing.h"

#include <CL/cl_gl.h>

#include <bit>

#include "compute/opencl/memory.h"

namespace raykiln::compute::opencl {
namespace {

cl_context_properties as_property(void* handle) { return reinterpret_cast<cl_context_properties>(handle); }

cl_mem_flags access_flags(const GraphicsTexture& texture) {
  return texture.writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
}

/// The calls that hand objects from a graphics API to OpenCL and back.
struct Handover {
  decltype(&clEnqueueAcquireGLObjects) acquire, release;
  const char* acquire_name;
  bool driver_orders;  ///< Whether it has each side wait for the other's work.
};

template <class Resource, class Own>
class ClImported final : public Imported<Resource> {
 public:
  ClImported(Context& context, OwnedMemory memory, const auto& object, const Handover& handover)
      : own_(context, std::move(memory), object), handover_(handover) {}
  ~ClImported() override { clFinish(own_.queue()); }

  bool needs_graphics_finish() const override { return !handover_.driver_orders; }

  Resource& map_resource() override {
    cl_mem handle = own_.handle();
    own_.context().check_wait(handover_.acquire(own_.queue(), 1, &handle, 0, nullptr, nullptr),
                              handover_.acquire_name);
    return own_;
  }

  void unmap_resource() noexcept override {
    // A dead queue would never carry out the release, and the graphics API would wait for it.
    if (own_.context().has_faulted) return;
    cl_mem handle = own_.handle();
    handover_.release(own_.queue(), 1, &handle, 0, nullptr, nullptr);
    handover_.driver_orders ? clFlush(own_.queue()) : clFinish(own_.queue());
  }

 private:
  Own own_;
  Handover handover_;
};

/// cl_khr_gl_sharing.
class GlSharing final : public SharingExtension {
 public:
  GlSharing(cl_device_id device, const GraphicsContext& graphics)
      : graphics_(graphics),
        handover_{clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects, "clEnqueueAcquireGLObjects",
                  has_extension(device, "cl_khr_gl_event")} {}

  std::vector<cl_context_properties> properties() const override {
    constexpr std::array display_keys{CL_GLX_DISPLAY_KHR, CL_EGL_DISPLAY_KHR, CL_WGL_HDC_KHR};
    return {CL_GL_CONTEXT_KHR, as_property(graphics_.context), display_keys.at(int(graphics_.api)),
            as_property(graphics_.display)};
  }
  const char* context_name() const override {
    return std::array{"the GLX context", "the EGL context", "the WGL context"}.at(int(graphics_.api));
  }

  std::unique_ptr<Imported<Texture>> share(Context& context, const GraphicsTexture& texture) const override {
    constexpr cl_GLenum targets[] = {0x0DE0, 0x0DE1, 0x806F};  // GL_TEXTURE_1D, _2D and _3D.
    check_api(texture.api);
    cl_int status = CL_SUCCESS;
    OwnedMemory memory(clCreateFromGLTexture(context.context.get(), access_flags(texture),
                                             targets[texture.shape.dimensions - 1], 0, texture.handle,
                                             &status));
    if (status == CL_INVALID_GL_OBJECT)
      throw Error(
          "OpenCL refused the texture; one without mipmaps needs a GL_TEXTURE_MIN_FILTER that uses none");
    check(status, "clCreateFromGLTexture");
    return std::make_unique<ClImported<Texture, ClTexture>>(context, std::move(memory), texture, handover_);
  }

  std::unique_ptr<Imported<Buffer>> share(Context& context, const GraphicsBuffer& buffer) const override {
    check_api(buffer.api);
    cl_int status = CL_SUCCESS;
    OwnedMemory memory(
        clCreateFromGLBuffer(context.context.get(), CL_MEM_READ_WRITE, buffer.handle, &status));
    check(status, "clCreateFromGLBuffer");
    return std::make_unique<ClImported<Buffer, ClBuffer>>(context, std::move(memory), buffer, handover_);
  }

 private:
  static void check_api(GraphicsApi api) {
    if (api != GraphicsApi::opengl) throw Error("the device was opened for OpenGL");
  }

  GraphicsContext graphics_;
  Handover handover_;
};

/// cl_khr_d3d11_sharing, or cl_nv_d3d11_sharing, which differs only in the suffix of its names. They are
/// declared here because their header needs Direct3D's.
class D3d11Sharing final : public SharingExtension {
 public:
  D3d11Sharing(cl_device_id device, void* graphics, std::string suffix)
      : platform_(device_property<cl_platform_id>(device, CL_DEVICE_PLATFORM)),
        graphics_(graphics),
        suffix_(std::move(suffix)) {}

  bool has_functions() const {
    return from_buffer_ && from_texture_[0] && from_texture_[1] && handover_.acquire && handover_.release;
  }

  std::vector<cl_context_properties> properties() const override {
    constexpr cl_context_properties d3d11_device = 0x401D;
    return {d3d11_device, as_property(graphics_)};
  }
  const char* context_name() const override { return "the Direct3D device"; }

  std::unique_ptr<Imported<Texture>> share(Context& context, const GraphicsTexture& texture) const override {
    check_api(texture.api);
    cl_int status = CL_SUCCESS;
    OwnedMemory memory(from_texture_.at(texture.shape.dimensions - 2)(
        context.context.get(), access_flags(texture), std::bit_cast<void*>(texture.handle), 0, &status));
    check(status, "clCreateFromD3D11Texture");
    return std::make_unique<ClImported<Texture, ClTexture>>(context, std::move(memory), texture, handover_);
  }

  std::unique_ptr<Imported<Buffer>> share(Context& context, const GraphicsBuffer& buffer) const override {
    check_api(buffer.api);
    cl_int status = CL_SUCCESS;
    OwnedMemory memory(
        from_buffer_(context.context.get(), CL_MEM_READ_WRITE, std::bit_cast<void*>(buffer.handle), &status));
    check(status, "clCreateFromD3D11Buffer");
    return std::make_unique<ClImported<Buffer, ClBuffer>>(context, std::move(memory), buffer, handover_);
  }

 private:
  using FromBuffer = cl_mem (*)(cl_context, cl_mem_flags, void* buffer, cl_int* status);
  using FromTexture = cl_mem (*)(cl_context, cl_mem_flags, void* texture, unsigned subresource,
                                 cl_int* status);

  static void check_api(GraphicsApi api) {
    if (api != GraphicsApi::d3d11) throw Error("the device was opened for Direct3D");
  }

  template <class Function>
  Function load(const char* name) const {
    return reinterpret_cast<Function>(
        clGetExtensionFunctionAddressForPlatform(platform_, (name + suffix_).c_str()));
  }

  cl_platform_id platform_;
  void* graphics_;
  std::string suffix_;
  FromBuffer from_buffer_ = load<FromBuffer>("clCreateFromD3D11Buffer");
  std::array<FromTexture, 2> from_texture_{load<FromTexture>("clCreateFromD3D11Texture2D"),
                                           load<FromTexture>("clCreateFromD3D11Texture3D")};
  // Without CL_CONTEXT_INTEROP_USER_SYNC, the specification has the driver order the two sides.
  Handover handover_{load<decltype(Handover::acquire)>("clEnqueueAcquireD3D11Objects"),
                     load<decltype(Handover::release)>("clEnqueueReleaseD3D11Objects"),
                     "clEnqueueAcquireD3D11Objects", true};
};

}  // namespace

std::unique_ptr<SharingExtension> SharingExtension::find(cl_device_id device, const GraphicsContext& graphics,
                                                         std::string& why_not) {
  if (graphics.api != GraphicsContext::Api::d3d11) {
    // NVIDIA's driver shares without listing the extension, so it is simply tried.
    if (is_nvidia(device) || has_extension(device, "cl_khr_gl_sharing"))
      return std::make_unique<GlSharing>(device, graphics);
    why_not = "this OpenCL driver has no cl_khr_gl_sharing";
    return nullptr;
  }
  for (const auto& [name, suffix] : {std::pair{"cl_khr_d3d11_sharing", "KHR"}, {"cl_nv_d3d11_sharing", "NV"}})
    if (has_extension(device, name))
      if (auto found = std::make_unique<D3d11Sharing>(device, graphics.context, suffix);
          found->has_functions())
        return found;
  why_not = "this OpenCL driver has neither cl_khr_d3d11_sharing nor cl_nv_d3d11_sharing";
  return nullptr;
}

}  // namespace raykiln::compute::opencl
