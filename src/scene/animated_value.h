#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace raykiln {

/// A value of a material, a light or a camera that follows some of its model's animated numbers.
template <class Item>
struct AnimatedValue {
  static constexpr size_t most_numbers = 5;

  std::string_view key;  ///< The scene file's key that holds it still, if there is one.
  void (*set)(const double* numbers, const AnimatedValue& value, Item& item) = nullptr;
  uint32_t first = 0;  ///< Its first among Animation::numbers.
  int slot = 0;        ///< The MapSlot of a texture's transform.
  double scale = 1;    ///< Of the model in the scene.

  bool operator==(const AnimatedValue&) const = default;
};

template <class Item>
void set_animated_values(std::span<const double> numbers, Item& item) {
  for (const AnimatedValue<Item>& value : item.animated) value.set(&numbers[value.first], value, item);
}

/// With each animated value away from 0 and 1, which shows the features that the item may come to use.
template <class Item>
Item with_animated_values_in_use(Item item) {
  const std::vector<double> halves(AnimatedValue<Item>::most_numbers, 0.5);
  for (const AnimatedValue<Item>& value : item.animated) value.set(halves.data(), value, item);
  return item;
}

}  // namespace raykiln
