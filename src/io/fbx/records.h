#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/dcc/budget.h"

namespace raykiln::fbx {

struct Value {
  enum class Kind : uint8_t { number, text, bytes, text_array, binary_array };

  Kind kind = Kind::number;
  char element = 0;  ///< A binary array's type code.
  bool is_deflated = false, is_big_endian = false;
  uint32_t count = 0;  ///< Of an array's elements.
  int64_t integer = 0;
  double real = 0;
  std::string_view data;  ///< Within the file. Arrays are decoded only when they are read.
};

/// The one structure of FBX files, whether they are binary or text.
struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  /// The first child of that name. If there is none, an empty record, which is false.
  const Record& operator[](std::string_view child) const;
  explicit operator bool() const { return !name.empty(); }

  std::string_view text(size_t index = 0) const;
  double number(size_t index = 0, double absent = 0) const;
  int64_t integer(size_t index = 0, int64_t absent = 0) const;
  /// For double, float, int32_t and int64_t. An absent array is empty.
  template <class T>
  std::vector<T> array(dcc::Budget& budget) const;
};

struct RecordFile {
  Record root;
  int64_t version = 0;
};

bool is_binary_fbx(std::string_view bytes);
RecordFile parse_binary(std::string_view bytes, dcc::Budget& budget);
RecordFile parse_text(std::string_view text);

/// Throws for the versions before 7, whose records mean other things.
void require_supported_version(int64_t version);

/// Reads a number from the start of `text`, and removes it.
bool take_number(std::string_view& text, Value& value);

}  // namespace raykiln::fbx
