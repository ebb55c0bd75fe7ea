#pragma once

#include <cstring>

#include "io/image/decoders.h"

namespace raykiln {

inline const uint8_t* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

/// 0 past the end.
inline size_t little_endian_at(std::string_view bytes, size_t offset, size_t length) {
  size_t value = 0;
  if (offset + length <= bytes.size()) std::memcpy(&value, bytes.data() + offset, length);
  return value;
}

inline size_t big_endian_at(std::string_view bytes, size_t offset, size_t length) {
  size_t value = 0;
  if (offset + length <= bytes.size())
    for (const uint8_t byte : bytes.substr(offset, length)) value = value << 8 | byte;
  return value;
}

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
  /// A struct of little-endian numbers.
  template <class Record>
  Record next() {
    Record record;
    std::memcpy(&record, take(sizeof record).data(), sizeof record);
    return record;
  }

  std::string_view rest_, name_;
};

}  // namespace raykiln
