#pragma once

#include <span>

#include "bvh/bvh.h"

namespace raykiln::bvh {

/// A node whose 8-bit boxes enclose up to four `boxes`, with room for the rounding of traversal. The
/// boxes of missing children are inside out. The links to the children are left zero.
RkNode quantise(std::span<const Box> boxes);

}  // namespace raykiln::bvh
