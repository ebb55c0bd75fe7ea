#pragma once

#include "compute/errors.h"
#include "raykiln/common.h"

namespace raykiln_v1 {

/// The code behind the public headers, whose classes have many of the same names.
namespace engine = ::raykiln;

namespace detail {

/// In a `catch` block: throws the public Error for one of the engine's. Any other exception passes
/// through.
[[noreturn]] void rethrow_for_host();

/// Every public function runs its body in this.
template <class Body>
decltype(auto) for_host(const Body& body) {
  try {
    return body();
  } catch (...) {
    rethrow_for_host();
  }
}

}  // namespace detail
}  // namespace raykiln_v1
