#pragma once

#include "compute/opencl/api.h"

namespace raykiln::compute::opencl {

/// An extension by which a context shares the objects of a graphics API.
class SharingExtension {
 public:
  /// Null, with the reason, if the device has none for that context.
  static std::unique_ptr<SharingExtension> find(cl_device_id device, const GraphicsContext& graphics,
                                                std::string& why_not);
  virtual ~SharingExtension() = default;

  /// To make the context with.
  virtual std::vector<cl_context_properties> properties() const = 0;
  /// Such as "the GLX context".
  virtual const char* context_name() const = 0;

  virtual std::unique_ptr<Imported<Texture>> share(Context& context,
                                                   const GraphicsTexture& texture) const = 0;
  virtual std::unique_ptr<Imported<Buffer>> share(Context& context, const GraphicsBuffer& buffer) const = 0;
};

}  // namespace raykiln::compute::opencl
