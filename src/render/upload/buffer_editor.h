#pragma once

#include "render/program_cache.h"
#include "render/scene_buffers.h"

namespace raykiln {

/// Changes scene buffers on the device, so that what stays need not be uploaded again.
class BufferEditor {
 public:
  explicit BufferEditor(ProgramCache& programs) : programs_(programs) {}

  /// What its first call would compile.
  static compute::ProgramSource source() { return {.resource = "entry/edit_buffers.cl"}; }

  compute::Device& device() const { return programs_.device(); }

  /// Sizes and offsets are in bytes, and multiples of 4.
  void copy(const compute::Buffer& source, size_t from, const compute::Buffer& target, size_t to,
            size_t bytes);
  /// Makes room for so many bytes and a few more, and keeps the first `kept`.
  void grow(BufferPointer& buffer, size_t bytes, size_t kept);
  /// Takes the area from each triangle, among the first `count` records, whose slot has a flag.
  void erase_triangles(const compute::Buffer& records, size_t count, const std::vector<uint32_t>& slot_flags);

 private:
  void launch(compute::Kernel& kernel, size_t count);

  ProgramCache& programs_;
};

}  // namespace raykiln
