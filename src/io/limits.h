#pragma once

#include <cstddef>

// What a file may ask for. A damaged count then gives a message, and does not exhaust the memory.
namespace raykiln::limits {

inline constexpr size_t image_side = 32768;
inline constexpr size_t image_pixels = size_t(1) << 28;
inline constexpr size_t texture_layers = 65536;
inline constexpr size_t color_profile_bytes = size_t(1) << 22;
inline constexpr size_t mesh_triangles = size_t(1) << 28;
inline constexpr size_t mesh_vertices = size_t(1) << 28;
inline constexpr size_t objects = size_t(1) << 23;
inline constexpr size_t node_depth = 1024;
inline constexpr size_t elements_without_data = size_t(1) << 24;
inline constexpr size_t decompressed_bytes = size_t(1) << 31;

/// The numbers that an FBX or COLLADA file may expand to: so many, and so many more for each of its bytes.
inline constexpr size_t expanded_values = size_t(1) << 25, expanded_values_per_byte = 64;
inline constexpr size_t uv_sets = 8;

/// Files and folders, in an archive and all those within it.
inline constexpr size_t archive_entries = size_t(1) << 17;
inline constexpr size_t archive_depth = 4, archive_folder_depth = 64;
/// What a skipped entry counts towards `decompressed_bytes`, so that their number is bounded too.
inline constexpr size_t archive_entry_bytes = 4096;

inline constexpr size_t xml_element_bytes = size_t(1) << 26;
inline constexpr size_t slicer_settings_bytes = size_t(1) << 22;
inline constexpr size_t print_materials = size_t(1) << 16, property_layers = 64;
/// More colours than this, in an STL file or a 3MF group, become vertex colours.
inline constexpr size_t colors_as_materials = 64;

/// Beyond this, the square of a distance overflows a float.
inline constexpr double coordinate = 1e18;

}  // namespace raykiln::limits
