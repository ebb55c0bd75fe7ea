// libFuzzer's entry points. It leaves options with two dashes alone, so --NAME chooses the target.
#include <cstdio>
#include <cstdlib>

#include "core/log.h"
#include "core/parallel.h"
#include "fuzz/harness/mutation.h"
#include "fuzz/harness/targets.h"
#include "process/setup.h"

namespace {
const raykiln::fuzz::Target* chosen = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  raykiln::process::set_up_program();
  raykiln::limit_threads(1);
  raykiln::log::set_threshold(raykiln::log::Level::error);
  for (const raykiln::fuzz::Target& target : raykiln::fuzz::targets())
    if (*count > 1 && (*arguments)[1] == "--" + std::string(target.name)) chosen = &target;
  if (chosen) return 0;
  std::fputs("the first option must name a target, as in --gltf\n", stderr);
  std::exit(2);
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, room);
  char* text = reinterpret_cast<char*>(data);
  return raykiln::fuzz::mutated({text, size}, seed).copy(text, room);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
