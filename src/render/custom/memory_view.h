#pragma once

#include "render/custom/argument_memory.h"

namespace raykiln {

/// Which of a kernel's buffers and images to look at.
struct MemoryChoice {
  std::string key;
  int first_channel = 0;
  bool as_integers = false;  ///< For a struct, which otherwise reads as floats.

  bool operator==(const MemoryChoice&) const = default;
};

/// Draws three channels of it, as they are, over as much of `frame` as its shape allows.
class MemoryView {
 public:
  explicit MemoryView(compute::Device& device);

  void draw(const DeviceMemory& memory, const MemoryChoice& choice, compute::Texture& frame);

 private:
  compute::Device& device_;
  std::unique_ptr<compute::Kernel> show_buffer_, show_image_;
};

}  // namespace raykiln
