#include "io/npy_file.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// What follows the key in the header, which is a Python dictionary. Records have their fields' names first.
std::string_view header_value(std::string_view header, std::string_view key) {
  const size_t place = key == "descr" ? header.find("'descr':") : header.rfind(fmt::format("'{}':", key));
  if (place == std::string_view::npos) throw Error("its header has no '{}'", key);
  return trim(header.substr(place + key.size() + 3));
}

std::vector<size_t> parse_shape(std::string_view text) {
  std::vector<size_t> shape;
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos)
    throw Error("its header has no shape");
  for (text = text.substr(0, text.find(')')); text.find_first_not_of("(, L") != std::string_view::npos;) {
    text.remove_prefix(text.find_first_not_of("(, L"));
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
    if (failure != std::errc()) throw Error("its shape is no list of whole numbers");
    text = {end, text.end()};
  }
  return shape;
}

/// `type` is as in "'<f4'".
Scalar parse_scalar(std::string_view type) {
  const std::string_view code =
      type.substr(0, type.find('\'', 1)).substr(std::min<size_t>(2, type.find('\'', 1)));
  for (const std::string_view known :
       {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"})
    if (code == known)
      return {code[0] == 'f'   ? Scalar::Kind::floating
              : code[0] == 'i' ? Scalar::Kind::signed_integer
                               : Scalar::Kind::unsigned_integer,
              size_t(code[1] - '0')};
  if (code == "c8" || code == "c16") return {Scalar::Kind::floating, size_t(code == "c8" ? 4 : 8)};
  throw Error("it holds values of type '{}', which are no numbers", code);
}

std::string with_last_axis_fastest(const std::string& bytes, const std::vector<size_t>& shape, size_t count) {
  std::string result(bytes.size(), '\0');
  const size_t item = bytes.size() / count;
  for (size_t from = 0; from < count; ++from) {
    size_t to = 0, rest = from;
    for (const size_t length : shape) {
      to = to * length + rest % length;
      rest /= length;
    }
    bytes.copy(&result[to * item], item, from * item);
  }
  return result;
}

}  // namespace

NumberArray parse_npy(std::string_view bytes) {
  if (bytes.starts_with("PK")) throw Error("it is an .npz archive; save one array with numpy.save");
  if (bytes.size() < 12 || !bytes.starts_with(npy_magic))
    throw Error("it is no .npy file; give raw bytes another extension");
  const size_t length_bytes = bytes[6] == 1 ? 2 : 4, start = 8 + length_bytes;
  size_t length = 0;
  std::memcpy(&length, &bytes[8], length_bytes);
  if (length > bytes.size() - start) throw Error("its header is cut short");
  const std::string_view header = bytes.substr(start, length), type = header_value(header, "descr");

  NumberArray array{.shape = parse_shape(header_value(header, "shape")),
                    .bytes = std::string(bytes.substr(start + length))};
  double items = 1;
  for (const size_t side : array.shape) items *= double(side);
  const bool has_records = type.starts_with('[');
  if (has_records &&
      (type.find("'>") != std::string_view::npos || type.find("'|O'") != std::string_view::npos))
    throw Error("its records are big-endian, or hold Python objects");
  if (!has_records && (type.size() < 4 || type[0] != '\'')) throw Error("its header has no type");
  array.scalar = has_records
                     ? Scalar{Scalar::Kind::record,
                              std::max<size_t>(size_t(double(array.bytes.size()) / std::max(items, 1.0)), 1)}
                     : parse_scalar(type);
  const bool is_complex = !has_records && type[2] == 'c';
  if (const double expected = items * double(array.scalar.bytes) * (is_complex ? 2 : 1);
      expected != double(array.bytes.size()))
    throw Error("it has {} bytes of data, but {} of shape {} take {}", array.bytes.size(),
                array.scalar.name(), array.shape_text(), expected);

  if (!has_records && type[1] == '>')
    for (char* number = array.bytes.data(); number != array.bytes.data() + array.bytes.size();
         number += array.scalar.bytes)
      std::reverse(number, number + array.scalar.bytes);
  if (items > 0 && header_value(header, "fortran_order").starts_with("True"))
    array.bytes = with_last_axis_fastest(array.bytes, array.shape, size_t(items));
  if (is_complex) array.shape.push_back(2);
  return array;
}

std::string encode_npy(const NumberArray& array) {
  constexpr size_t start = 10, alignment = 64;
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}",
                                   array.scalar.bytes > 1 ? '<' : '|', "iufV"[int(array.scalar.kind)],
                                   array.scalar.bytes, array.shape_text());
  header.resize((start + header.size()) / alignment * alignment + alignment - start, ' ');
  header.back() = '\n';
  return std::string(npy_magic) + '\1' + '\0' + char(header.size() % 256) + char(header.size() / 256) +
         header + array.bytes;
}

}  // namespace raykiln
