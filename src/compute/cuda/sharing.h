#pragma once

#include "compute/cuda/api.h"

namespace raykiln::compute::cuda {

/// By CUDA's graphics interop.
std::unique_ptr<Imported<Texture>> import_object(Context& context, const GraphicsTexture& texture);
std::unique_ptr<Imported<Buffer>> import_object(Context& context, const GraphicsBuffer& buffer);

}  // namespace raykiln::compute::cuda
