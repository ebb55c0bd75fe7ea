#pragma once

#include "io/image/decoders.h"

namespace raykiln {

/// The base of decoders that read their file from start to end. Reading past the end throws a CutOffError.
class ByteReader {
 protected:
  ByteReader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

  std::string_view take(size_t count) {
    if (count > rest_.size()) throw CutOffError(name_);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  uint8_t next_byte() { return take(1)[0]; }

  std::string_view rest_, name_;
};

}  // namespace raykiln
