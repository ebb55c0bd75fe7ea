#pragma once

#include <span>
#include <string_view>

// What KHR_meshopt_compression adds to the older extension, written from its specification. Distributions
// still ship a meshoptimizer from before it.
namespace raykiln::gltf {

inline bool is_meshopt_version_1(std::string_view packed) { return packed.starts_with('\xa1'); }

/// Fills `elements`, of `stride` bytes each: a multiple of 4, up to 256. False if the data is damaged.
bool decode_meshopt_version_1(std::string_view packed, size_t stride, std::span<char> elements);

/// From YCoCg and alpha to RGBA, for a `stride` of 4 or 8.
void apply_meshopt_color_filter(size_t stride, std::span<char> elements);

}  // namespace raykiln::gltf
