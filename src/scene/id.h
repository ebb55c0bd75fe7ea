#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace raykiln {

/// Tells an object, material or light from the others of its scene, and stays the same through edits and
/// reloads. It is never stored. Items with equal ids, such as the default of 0, are told apart by their
/// order.
using Id = uint64_t;

/// The id of an item with this name among those of `owner`.
inline Id make_id(std::string_view name, Id owner = 0) {
  return (owner * 0x9e3779b97f4a7c15u + std::hash<std::string_view>()(name)) | 1;
}

}  // namespace raykiln
