#pragma once

// The functions that a stand-in driver does not define itself.

#include <cuda.h>

#include <cstdint>

#include "real_opencl.h"

/// No function of OpenCL's takes a float, or more than 14 arguments.
#define FORWARD(name)                                                                              \
  extern "C" intptr_t name(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f, \
                           intptr_t g, intptr_t h, intptr_t i, intptr_t j, intptr_t k, intptr_t l, \
                           intptr_t m, intptr_t n) {                                               \
    static const auto real = REAL(name);                                                           \
    return real(a, b, c, d, e, f, g, h, i, j, k, l, m, n);                                         \
  }

/// cuda.h renames functions to their current version, and declares them with their parameters.
#define SUCCEED(name) SUCCEED_AS(name)
#define SUCCEED_AS(name)              \
  int succeeding_##name() asm(#name); \
  int succeeding_##name() { return 0; }
