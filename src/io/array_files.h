#pragma once

#include "scene/kernel_settings.h"
#include "scene/value.h"

namespace raykiln {

// The files that users' kernels read and write.

/// An .npy file, or a picture as rows of RGBA floats.
NumberArray read_array(const Path& file, bool srgb);
/// As SceneFiles::texels. Missing channels are 0, and alpha 1.
Texels read_texels(const Path& file, const Numbers& raw_size, int channels, bool srgb);
/// As those of an .npy file of that name.
Texels texels_of_array(NumberArray array, std::string_view name, int channels);

/// What a kernel's buffer or image holds.
struct SavedMemory {
  SaveTarget target;
  NumberArray array;
  ivec2 picture_size{0};  ///< It may have more pixels than the array fills.
  int channels = 1;
};

/// Throws the Error that `write_memory` would for this name.
void check_save_target(const SaveTarget& target);
/// A picture gets the first four channels, and only EXR the fourth. One channel is grey.
void write_memory(const SavedMemory& memory);

}  // namespace raykiln
