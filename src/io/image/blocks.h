#pragma once

#include <algorithm>

#include "core/parallel.h"
#include "io/image/block_codecs.h"
#include "scene/image.h"

namespace raykiln {

/// An image of `decode(index)` for each of its blocks, which are numbered row by row.
template <class Decode>
auto assemble_blocks(ivec2 size, const Decode& decode) {
  Image<typename decltype(decode(0))::value_type> image(size);
  const ivec2 blocks = (size + 3) / 4;
  parallel_for(size_t(blocks.x) * blocks.y, 4096, [&](size_t index) {
    const auto texels = decode(index);
    const ivec2 corner = 4 * ivec2(index % blocks.x, index / blocks.x), inside = min(size - corner, 4);
    for (int y = 0; y < inside.y; ++y)
      std::copy_n(&texels[4 * y], inside.x, &image.at(corner.x, corner.y + y));
  });
  return image;
}

}  // namespace raykiln
