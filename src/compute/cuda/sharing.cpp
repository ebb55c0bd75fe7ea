#include "compute/cuda/sharing.h"

#include <bit>

#include "compute/cuda/memory.h"

namespace raykiln::compute::cuda {
namespace {

template <class Function, class... Arguments>
CUgraphicsResource register_by(const Context& context, Function Driver::*function, const char* name,
                               Arguments... arguments) {
  const Function call = context.api().*function;
  if (!call) throw Error("this CUDA driver has no {}", name);
  CUgraphicsResource resource = nullptr;
  context.check(call(&resource, arguments...), name);
  return resource;
}

CUgraphicsResource register_d3d11(const Context& context, uint64_t handle, unsigned flags) {
  return register_by(context, &Driver::register_d3d11_resource, "cuGraphicsD3D11RegisterResource",
                     std::bit_cast<void*>(handle), flags);
}

CUgraphicsResource register_object(const Context& context, const GraphicsTexture& texture) {
  const unsigned to_write = texture.writable ? CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST : 0;
  // Only GL's function takes the flag for reading.
  if (texture.api == GraphicsApi::d3d11) return register_d3d11(context, texture.handle, to_write);
  constexpr unsigned targets[] = {0x0DE1, 0x0DE1, 0x806F};  // GL_TEXTURE_2D and GL_TEXTURE_3D.
  return register_by(context, &Driver::register_gl_image, "cuGraphicsGLRegisterImage",
                     unsigned(texture.handle), targets[texture.shape.dimensions - 1],
                     texture.writable ? to_write : unsigned(CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY));
}

CUgraphicsResource register_object(const Context& context, const GraphicsBuffer& buffer) {
  if (buffer.api == GraphicsApi::d3d11)
    return register_d3d11(context, buffer.handle, CU_GRAPHICS_REGISTER_FLAGS_NONE);
  return register_by(context, &Driver::register_gl_buffer, "cuGraphicsGLRegisterBuffer",
                     unsigned(buffer.handle), CU_GRAPHICS_REGISTER_FLAGS_NONE);
}

void follow_mapping(CudaTexture& texture, CUgraphicsResource resource) {
  CUarray array = nullptr;
  texture.context().check(driver().cuGraphicsSubResourceGetMappedArray(&array, resource, 0, 0),
                          "cuGraphicsSubResourceGetMappedArray");
  texture.move_to(array);
}

void follow_mapping(CudaBuffer& buffer, CUgraphicsResource resource) {
  CUdeviceptr address = 0;
  size_t bytes = 0;
  buffer.context().check(driver().cuGraphicsResourceGetMappedPointer(&address, &bytes, resource),
                         "cuGraphicsResourceGetMappedPointer");
  buffer.move_to(address);
}

template <class Resource, class Own>
class CudaImported final : public Imported<Resource> {
 public:
  CudaImported(Context& context, const auto& object)
      : context_(context), resource_(context), own_(context, object) {
    *resource_.put() = register_object(context, object);
  }

  bool needs_graphics_finish() const override { return false; }

  Resource& map_resource() override {
    CUgraphicsResource resource = resource_.get();
    context_.check(context_.api().cuGraphicsMapResources(1, &resource, context_.stream()),
                   "cuGraphicsMapResources");
    try {
      follow_mapping(own_, resource);
    } catch (const Error&) {
      unmap_resource();
      throw;
    }
    return own_;
  }

  void unmap_resource() noexcept override {
    CUgraphicsResource resource = resource_.get();
    context_.api().cuGraphicsUnmapResources(1, &resource, context_.stream());
  }

 private:
  const Context& context_;
  Owned<CUgraphicsResource, &Driver::cuGraphicsUnregisterResource> resource_;
  Own own_;
};

}  // namespace

std::unique_ptr<Imported<Texture>> import_object(Context& context, const GraphicsTexture& texture) {
  return std::make_unique<CudaImported<Texture, CudaTexture>>(context, texture);
}

std::unique_ptr<Imported<Buffer>> import_object(Context& context, const GraphicsBuffer& buffer) {
  return std::make_unique<CudaImported<Buffer, CudaBuffer>>(context, buffer);
}

}  // namespace raykiln::compute::cuda
