#pragma once

// The guard that raykiln::gl and raykiln::d3d11 share.

#include "raykiln/compute.h"

namespace raykiln_v1 {

/// While this lives, the object is the device's, and the graphics API must leave it alone. Kernels on any
/// stream see all that the API did before. Its destructor waits for those kernels, so that every later call
/// of the API sees what they wrote. It cannot throw, so a failure there is logged, and thrown by the next
/// `acquire`.
///
/// The memory is the same handle every time, and may stay bound to a kernel. To launch that kernel, or to use
/// the handle, between two guards is an Error.
template <class Memory>
class Acquired {
 public:
  /// For the libraries.
  Acquired(const Memory& memory, std::shared_ptr<void> hold) : memory_(memory), hold_(std::move(hold)) {}
  Acquired(const Acquired&) = delete;
  Acquired& operator=(const Acquired&) = delete;

  Memory& operator*() const { return memory_; }
  Memory* operator->() const { return &memory_; }

 private:
  mutable Memory memory_;
  std::shared_ptr<void> hold_;
};

}  // namespace raykiln_v1
