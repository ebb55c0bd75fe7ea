#include "io/ply/ply_file.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "core/text.h"
#include "io/input_file.h"
#include "io/model/readers.h"
#include "io/obj/statements.h"

namespace raykiln::ply {

using obj::take_word;

PlyFile::PlyFile(std::string_view bytes, Path path) : bytes_(bytes), rest_(bytes), path_(std::move(path)) {
  if (lowercase(take_word(rest_)) != "ply") throw Error("not a PLY file: it does not begin with \"ply\"");
  // Binary data may begin with any byte, so the first line decides how lines end.
  const char line_end = rest_.starts_with('\r') && !rest_.starts_with("\r\n") ? '\r' : '\n';
  while (in_header_) {
    const size_t end = rest_.find(line_end);
    if (end == std::string_view::npos) fail("the file is cut off: \"end_header\" is missing");
    read_header_line(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
  }
  if (encoding_ == Encoding::unknown) throw Error("its header has no \"format\" line");
  check_counts();
}

void PlyFile::read_header_line(std::string_view line) {
  const auto next_word = [&] { return lowercase(take_word(line)); };
  const std::string keyword = next_word();
  if (keyword == "end_header") {
    in_header_ = false;
  } else if (keyword == "comment") {
    if (next_word() == "texturefile") textures.emplace_back(trim(line));
  } else if (keyword == "format") {
    const std::string name = next_word();
    if (name == "ascii") encoding_ = Encoding::text;
    if (name == "binary_little_endian") encoding_ = Encoding::little_endian;
    if (name == "binary_big_endian") encoding_ = Encoding::big_endian;
    if (encoding_ == Encoding::unknown) fail(fmt::format("there is no format \"{}\"", unicode_name(name)));
  } else if (keyword == "element") {
    Element& element = elements.emplace_back(Element{next_word()});
    const std::string count = next_word();
    if (std::from_chars(count.data(), count.data() + count.size(), element.count).ec != std::errc())
      fail(fmt::format("\"{}\" is not a count", unicode_name(count)));
  } else if (keyword == "property") {
    if (elements.empty()) fail("a property comes before any element");
    Property& property = elements.back().properties.emplace_back();
    const std::string type = next_word();
    if (type == "list") property.count_type = number_type(next_word());
    property.type = number_type(type == "list" ? next_word() : type);
    property.name = next_word();
  }
}

NumberType PlyFile::number_type(std::string_view name) const {
  using Kind = NumberType::Kind;
  if (name == "float" || name == "float32") return {Kind::real, 4};
  if (name == "double" || name == "float64") return {Kind::real, 8};
  const Kind kind = name.starts_with('u') ? Kind::unsigned_integer : Kind::signed_integer;
  const std::string_view width = name.substr(name.starts_with('u'));
  if (width == "char" || width == "int8") return {kind, 1};
  if (width == "short" || width == "int16") return {kind, 2};
  if (width == "int" || width == "int32") return {kind, 4};
  if (width == "int64") return {kind, 8};
  fail(fmt::format("there is no type \"{}\"", unicode_name(name)));
}

/// Every value takes a byte at least, so no count can ask for more memory than the file's size warrants.
void PlyFile::check_counts() const {
  for (const Element& element : elements)
    if (element.count > rest_.size() / std::max<size_t>(element.properties.size(), 1))
      throw Error("the file is cut off: it is too short for \"element {} {}\"", unicode_name(element.name),
                  element.count);
}

double PlyFile::read_text_number() {
  const std::string_view word = take_word(rest_);
  if (word.empty()) fail("the file is cut off");
  double value = 0;
  if (std::from_chars(word.begin(), word.end(), value).ptr == word.end()) return value;

  std::string clean;
  const obj::NumberKind kind = obj::append_number(word, clean);
  if (kind == obj::NumberKind::invalid)
    fail(rest_.empty() ? "the file is cut off"
                       : fmt::format("\"{}\" is not a number", unicode_name(word.substr(0, 40))));
  std::from_chars(clean.data() + clean.find_first_not_of(" +"), clean.data() + clean.size(), value);
  return kind == obj::NumberKind::finite ? value : NAN;
}

double PlyFile::read_binary_number(const NumberType& type) {
  if (rest_.size() < type.bytes) fail("the file is cut off");
  uint64_t bits = 0;
  for (size_t i = 0; i < type.bytes; ++i)
    bits = bits << 8 | uint8_t(rest_[encoding_ == Encoding::big_endian ? i : type.bytes - 1 - i]);
  rest_.remove_prefix(type.bytes);
  if (type.kind == NumberType::Kind::unsigned_integer) return double(bits);
  if (type.kind == NumberType::Kind::real)
    return type.bytes == 4 ? std::bit_cast<float>(uint32_t(bits)) : std::bit_cast<double>(bits);
  const size_t spare_bits = 64 - 8 * type.bytes;
  return double(int64_t(bits << spare_bits) >> spare_bits);
}

void PlyFile::read_row(const Element& element, std::vector<std::vector<double>>& values) {
  const auto read = [&](const NumberType& type) {
    return encoding_ == Encoding::text ? read_text_number() : read_binary_number(type);
  };
  values.resize(element.properties.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const Property& property = element.properties[i];
    const double count = property.count_type.bytes ? read(property.count_type) : 1;
    if (!(count >= 0) || count != std::floor(count))
      fail(fmt::format("{} is not the length of a list", count));
    if (count > double(rest_.size())) fail("the file is cut off");
    values[i].resize(size_t(count));
    for (double& value : values[i]) value = read(property.type);
  }
}

void PlyFile::fail(std::string_view problem) const {
  if (!in_header_ && encoding_ != Encoding::text) throw Error("{}", problem);
  throw PlacedError(path_, 1 + std::count(bytes_.begin(), bytes_.end() - rest_.size(), '\n'), problem);
}

}  // namespace raykiln::ply
