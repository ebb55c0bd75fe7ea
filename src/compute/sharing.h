#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "compute/texture.h"

namespace raykiln::compute {

enum class GraphicsApi { opengl, d3d11 };

/// A context of OpenGL's, or an ID3D11Device, as opaque handles.
struct GraphicsContext {
  enum class Api { opengl_glx, opengl_egl, opengl_wgl, d3d11 };

  Api api = Api::opengl_glx;
  void* display = nullptr;  ///< Under WGL, the device context.
  void* context = nullptr;

  bool operator==(const GraphicsContext&) const = default;
};

/// CUDA cannot import a 1D texture, so for a 1D shape it takes a 2D texture of one row.
struct GraphicsTexture {
  uint64_t handle = 0;  ///< A GL name, or an ID3D11Resource*.
  TextureShape shape;
  bool writable = false;  ///< By kernels.
  GraphicsApi api = GraphicsApi::opengl;
};

struct GraphicsBuffer {
  uint64_t handle = 0;
  size_t bytes = 0;
  GraphicsApi api = GraphicsApi::opengl;
};

template <class Resource>
class ScopedMap;

/// A Texture or Buffer that a device may use only while it is mapped.
template <class Resource>
class InteropResource {
 public:
  virtual ~InteropResource() = default;

  /// One map at a time. It is always of the same object, which may stay bound to a kernel in between.
  [[nodiscard]] ScopedMap<Resource> acquire() { return ScopedMap<Resource>(*this); }

 private:
  friend class ScopedMap<Resource>;

  virtual Resource& map_resource() = 0;
  /// Later drawing sees all that was queued. A failure here shows in the device's next call.
  virtual void unmap_resource() noexcept = 0;
};

/// Unmaps the resource when it goes out of scope.
template <class Resource>
class ScopedMap {
 public:
  explicit ScopedMap(InteropResource<Resource>& interop)
      : resource_(&interop.map_resource()), interop_(&interop) {}

  Resource& operator*() const { return *resource_; }
  Resource* operator->() const { return resource_; }

 private:
  struct Unmap {
    void operator()(InteropResource<Resource>* interop) const { interop->unmap_resource(); }
  };

  Resource* resource_;
  std::unique_ptr<InteropResource<Resource>, Unmap> interop_;
};

/// A graphics API's object as a device sees it. It must go before the object itself does.
template <class Resource>
class Imported : public InteropResource<Resource> {
 public:
  /// Whether the graphics API must finish its work before `acquire`; otherwise the driver orders the two.
  virtual bool needs_graphics_finish() const = 0;
};

/// Makes a texture with these values, for kernels to read.
using TextureFactory =
    std::function<std::unique_ptr<InteropResource<Texture>>(const TextureShape&, std::span<const float>)>;

}  // namespace raykiln::compute
