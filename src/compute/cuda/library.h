#pragma once

#include "core/error.h"
#include "platform/libraries.h"

// CUDA's headers rename functions to their current version, and this spells that name.
#define RAYKILN_CUDA_SYMBOL(name) RAYKILN_CUDA_QUOTE(name)
#define RAYKILN_CUDA_QUOTE(name) #name
/// A member of a class derived from Library.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name.
#define RAYKILN_CUDA_FUNCTION(name) decltype(&::name) name = require(RAYKILN_CUDA_SYMBOL(name))

namespace raykiln::compute::cuda {

/// A shared library that stays loaded, since NVIDIA's cannot be unloaded safely.
class Library {
 protected:
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  Library(void* handle, const char* what) : handle_(handle), what_(what) {}

  Symbol find(const char* name) const { return {platform::find_symbol(handle_, name)}; }
  Symbol require(const char* name) const {
    const Symbol symbol = find(name);
    if (!symbol.address) throw Error("{} is too old: it has no {}", what_, name);
    return symbol;
  }

 private:
  void* handle_;
  const char* what_;
};

}  // namespace raykiln::compute::cuda
