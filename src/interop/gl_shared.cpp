#include "interop/gl_shared.h"

#include "interop/shared_definitions.h"

namespace raykiln::interop {

template class Shared<TextureStorage>;
template class Shared<BufferStorage>;

}  // namespace raykiln::interop
