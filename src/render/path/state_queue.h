#pragma once

#include <string>
#include <vector>

#include "render/path/schedule.h"

namespace raykiln {

/// The buffers of one list of kernels/shared/path_state.h.
class StateQueue {
 public:
  static StateQueue of_paths(const Defines& defines);
  static StateQueue of_shadows(const Defines& defines);

  size_t item_bytes() const;
  /// The contents are lost.
  void resize(compute::Device& device, size_t items);
  /// As RK_QUEUE_IN, for those buffers that the kernel takes.
  void bind_input(compute::Kernel& kernel) const;
  /// As RK_QUEUE_OUT.
  void bind_output(compute::Kernel& kernel) const;

 private:
  struct Column {
    std::string name, output_name;
    size_t item_bytes;
    BufferPointer buffer;
  };

  void add(const Defines& defines, const std::string& name, size_t item_bytes, const char* is_kept);

  std::vector<Column> columns_;
};

}  // namespace raykiln
