#pragma once

#include "scene/kernel_settings.h"
#include "support/scratch_folder.h"

namespace raykiln::docs {

/// Writes a tiny file of the right kind for each that `text` asks the reader to have, such as `model.glb`.
/// A name with a folder is left alone, because it must be in the checkout.
void write_stand_ins(const ScratchFolder& folder, const std::string& text);

/// OpenCL C with these passes, each of which takes every argument that it is given.
std::string kernel_for(const KernelSettings& settings);

/// OpenCL C around a signature, or around some parameters.
std::string complete_kernel(const std::string& fragment);

}  // namespace raykiln::docs
