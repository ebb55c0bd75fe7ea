#pragma once

#include <cstddef>

// What a file may ask for. A damaged count then gives a message, and does not exhaust the memory.
namespace raykiln::limits {

inline constexpr size_t image_side = 32768;
inline constexpr size_t image_pixels = size_t(1) << 28;
inline constexpr size_t mesh_triangles = size_t(1) << 28;
inline constexpr size_t mesh_vertices = size_t(1) << 28;
inline constexpr size_t objects = size_t(1) << 23;
inline constexpr size_t node_depth = 1024;
inline constexpr size_t elements_without_data = size_t(1) << 24;
inline constexpr size_t decompressed_bytes = size_t(1) << 31;

/// The CPU time and the memory that Assimp gets for a file: so much, and so much more for each of its MiB.
inline constexpr size_t import_seconds = 30, import_seconds_per_mib = 10;
inline constexpr size_t import_mib = 2048, import_mib_a_mib = 512;

/// Beyond this, the square of a distance overflows a float.
inline constexpr double coordinate = 1e18;

}  // namespace raykiln::limits
