#include "io/fbx/records.h"

#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstring>

namespace raykiln::fbx {
namespace {

/// A real number that no integer type holds becomes the lowest integer, which is no valid index or time.
template <class T, class From>
T convert_number(From value) {
  if constexpr (std::is_integral_v<T> && std::is_floating_point_v<From>)
    if (!(std::abs(value) < From(std::numeric_limits<T>::max()))) return std::numeric_limits<T>::lowest();
  return T(value);
}

template <class T>
std::vector<T> read_text_array(const Value& array, std::string_view name) {
  std::vector<T> numbers;
  numbers.reserve(std::min<size_t>(array.count, array.data.size() / 2 + 1));
  for (std::string_view rest = array.data; !rest.empty();) {
    Value value;
    if (rest[0] == ',' || uint8_t(rest[0]) <= ' ')
      rest.remove_prefix(1);
    else if (rest[0] == ';')
      rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    else if (take_number(rest, value))
      numbers.push_back(std::is_integral_v<T> ? T(value.integer) : convert_number<T>(value.real));
    else
      throw Error("the array {} holds \"{}\", which is no number", name,
                  rest.substr(0, std::min<size_t>(rest.find_first_of(", \r\n"), 20)));
  }
  if (numbers.size() != array.count)
    throw Error("the array {} has {} numbers, but declares {}", name, numbers.size(), array.count);
  return numbers;
}

template <class T, class Stored>
std::vector<T> read_binary_array(const Value& array, std::string_view name) {
  // Deflate packs no better than this.
  constexpr size_t best_ratio = 1032;
  const size_t size = array.count * sizeof(Stored);
  if (size > array.data.size() * (array.is_deflated ? best_ratio : 1))
    throw Error("the array {} is too short for its {} numbers", name, array.count);
  std::vector<Stored> stored(array.count);
  if (stored.empty()) return {};
  auto* bytes = reinterpret_cast<Bytef*>(stored.data());
  if (uLongf written = size; !array.is_deflated)
    std::memcpy(bytes, array.data.data(), size);
  else if (uncompress(bytes, &written, reinterpret_cast<const Bytef*>(array.data.data()),
                      array.data.size()) != Z_OK ||
           written != size)
    throw Error("the array {} is damaged", name);
  for (size_t at = 0; at < size && array.is_big_endian; at += sizeof(Stored))
    std::reverse(bytes + at, bytes + at + sizeof(Stored));
  if constexpr (std::is_same_v<T, Stored>) {
    return stored;
  } else {
    std::vector<T> numbers(stored.size());
    std::ranges::transform(stored, numbers.begin(), convert_number<T, Stored>);
    return numbers;
  }
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record absent;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found == children.end() ? absent : *found;
}

std::string_view Record::text(size_t index) const {
  return index < values.size() && values[index].kind == Value::Kind::text ? values[index].data : "";
}

double Record::number(size_t index, double absent) const {
  return index < values.size() && values[index].kind == Value::Kind::number ? values[index].real : absent;
}

int64_t Record::integer(size_t index, int64_t absent) const {
  return index < values.size() && values[index].kind == Value::Kind::number ? values[index].integer : absent;
}

template <class T>
std::vector<T> Record::array(dcc::Budget& budget) const {
  if (values.empty() || values[0].kind == Value::Kind::number) {
    budget.spend(values.size());
    std::vector<T> numbers;
    numbers.reserve(values.size());
    for (const Value& value : values)
      numbers.push_back(std::is_integral_v<T> ? T(value.integer) : convert_number<T>(value.real));
    return numbers;
  }
  const Value& array = values[0];
  if (array.kind == Value::Kind::text_array) {
    budget.spend(array.data.size());
    return read_text_array<T>(array, name);
  }
  if (array.kind != Value::Kind::binary_array) throw Error("{} is no array", name);
  budget.spend(std::max<size_t>(array.count, array.data.size() / 8));
  if (array.element == 'd') return read_binary_array<T, double>(array, name);
  if (array.element == 'f') return read_binary_array<T, float>(array, name);
  if (array.element == 'i') return read_binary_array<T, int32_t>(array, name);
  if (array.element == 'l') return read_binary_array<T, int64_t>(array, name);
  return read_binary_array<T, uint8_t>(array, name);
}

template std::vector<double> Record::array(dcc::Budget&) const;
template std::vector<float> Record::array(dcc::Budget&) const;
template std::vector<int32_t> Record::array(dcc::Budget&) const;
template std::vector<int64_t> Record::array(dcc::Budget&) const;

void require_supported_version(int64_t version) {
  if (version < 7000)
    throw Error(
        "FBX version {}.{} is too old; export it as FBX 2011 (7.1) or later, or as glTF. Autodesk's FBX "
        "Converter upgrades old files",
        version / 1000, version / 100 % 10);
}

bool take_number(std::string_view& text, Value& value) {
  const char *begin = text.data() + text.starts_with('+'), *end = text.data() + text.size();
  auto [stop, error] = std::from_chars(begin, end, value.integer);
  value.real = double(value.integer);
  if (error != std::errc() || (stop < end && (*stop == '.' || *stop == 'e' || *stop == 'E'))) {
    // A number that is out of range leaves this as it is.
    value.real = 0;
    stop = std::from_chars(begin, end, value.real).ptr;
    if (stop == begin) return false;
    // Old Windows programs print "1.#INF" and "-1.#IND".
    if (stop < end && *stop == '#') {
      stop = std::find_if_not(stop + 1, end, [](uint8_t letter) { return std::isalnum(letter); });
      value.real = NAN;
    }
    value.integer = convert_number<int64_t>(value.real);
  }
  text.remove_prefix(stop - text.data());
  return true;
}

}  // namespace raykiln::fbx
