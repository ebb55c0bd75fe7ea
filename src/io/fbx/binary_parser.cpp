// The layout is as Alexander Gessler described it for Blender in 2013.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/fbx/records.h"

namespace raykiln::fbx {
namespace {

constexpr std::string_view binary_signature = "Kaydara FBX Binary";

class BinaryParser {
 public:
  BinaryParser(std::string_view bytes, dcc::Budget& budget) : bytes_(bytes), budget_(budget) {}

  RecordFile parse() {
    constexpr size_t signature_bytes = 22;
    take(signature_bytes);
    is_big_endian_ = read<uint8_t>() != 0;
    RecordFile file{.version = read<uint32_t>()};
    require_supported_version(file.version);
    is_wide_ = file.version >= 7500;
    while (at_ < bytes_.size() && read_record(file.root, 1)) {
    }
    return file;
  }

 private:
  std::string_view take(size_t size) {
    if (size > bytes_.size() - at_) throw Error("the file is cut off or damaged, after byte {}", at_);
    at_ += size;
    return bytes_.substr(at_ - size, size);
  }

  template <class T>
  T read() {
    char raw[sizeof(T)] = {};
    take(sizeof(T)).copy(raw, sizeof(T));
    if (is_big_endian_) std::reverse(raw, raw + sizeof(T));
    T value;
    std::memcpy(&value, raw, sizeof(T));
    return value;
  }
  size_t read_size() { return is_wide_ ? read<uint64_t>() : read<uint32_t>(); }

  /// False for the empty record that ends a list.
  bool read_record(Record& parent, size_t depth) {
    const size_t start = at_, end = read_size(), count = read_size(), value_bytes = read_size();
    const std::string_view name = take(read<uint8_t>());
    if (end == 0) return false;
    if (end > bytes_.size())
      throw Error("the file is cut off or damaged: the record at byte {} ends beyond it", start);
    if (depth > limits::node_depth)
      throw Error("its records are nested more than {} deep", limits::node_depth);
    const auto require = [&](bool holds) {
      if (!holds) throw Error("the file is damaged, in the record at byte {}", start);
    };
    require(end >= at_ && value_bytes <= end - at_ && count <= value_bytes);
    const size_t values_end = at_ + value_bytes;
    Record record{name};
    budget_.spend(count);
    record.values.reserve(std::min<size_t>(count, 8));
    for (size_t i = 0; i < count; ++i) record.values.push_back(read_value());
    require(at_ <= values_end);
    for (at_ = values_end; at_ < end && read_record(record, depth + 1);) {
    }
    require(at_ <= end);
    at_ = end;
    parent.children.push_back(std::move(record));
    return true;
  }

  Value read_value() {
    const auto whole = [](int64_t number) { return Value{.integer = number, .real = double(number)}; };
    const auto real = [](double number) {
      return Value{.integer = std::abs(number) < 1e18 ? int64_t(number) : 0, .real = number};
    };
    const char code = read<char>();
    if (code == 'B' || code == 'C' || code == 'Z') return whole(read<uint8_t>());
    if (code == 'Y') return whole(read<int16_t>());
    if (code == 'I') return whole(read<int32_t>());
    if (code == 'L') return whole(read<int64_t>());
    if (code == 'F') return real(read<float>());
    if (code == 'D') return real(read<double>());
    if (code == 'S' || code == 'R')
      return {.kind = code == 'S' ? Value::Kind::text : Value::Kind::bytes, .data = take(read<uint32_t>())};
    if (std::string_view("bcilfd").find(code) == std::string_view::npos)
      throw Error("the file is damaged: the value at byte {} has no known type", at_ - 1);
    Value array{.kind = Value::Kind::binary_array, .element = code, .is_big_endian = is_big_endian_};
    array.count = read<uint32_t>();
    array.is_deflated = read<uint32_t>() != 0;
    array.data = take(read<uint32_t>());
    return array;
  }

  std::string_view bytes_;
  dcc::Budget& budget_;
  size_t at_ = 0;
  bool is_big_endian_ = false, is_wide_ = false;
};

}  // namespace

bool is_binary_fbx(std::string_view bytes) { return bytes.starts_with(binary_signature); }

RecordFile parse_binary(std::string_view bytes, dcc::Budget& budget) {
  return BinaryParser(bytes, budget).parse();
}

}  // namespace raykiln::fbx
