#pragma once

#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/files.h"
#include "core/vectors.h"

namespace raykiln {

using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

/// What a key of a scene file can hold. A single number is a list of one.
using Value = std::variant<bool, Numbers, std::string, Words>;

/// The shortest decimal that reads back as `number`, so that 0.6f is saved as 0.6.
double shortest_decimal(float number);

template <class T>
Value to_value(const T& from) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Numbers> || std::is_same_v<T, Words>) {
    return from;
  } else if constexpr (std::is_same_v<T, float>) {
    return Numbers{shortest_decimal(from)};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return Numbers{double(from)};
  } else if constexpr (std::is_constructible_v<std::string, T>) {
    return std::string(from);
  } else {
    Numbers numbers;
    for (int i = 0; i < T::length(); ++i) numbers.push_back(std::get<Numbers>(to_value(from[i]))[0]);
    return numbers;
  }
}

/// One number fills a whole vector.
template <class T>
T from_value(const Value& value) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Numbers> || std::is_same_v<T, Words>) {
    return std::get<T>(value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return T(std::get<Numbers>(value).at(0));
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Path>) {
    return std::get<std::string>(value);
  } else {
    const auto& numbers = std::get<Numbers>(value);
    T vector;
    for (int i = 0; i < T::length(); ++i) vector[i] = numbers.at(numbers.size() == 1 ? 0 : i);
    return vector;
  }
}

/// The value in TOML's syntax.
std::string format_value(const Value& value);

}  // namespace raykiln
