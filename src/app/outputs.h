#pragma once

#include "app/options.h"
#include "jobs/denoising.h"
#include "jobs/picture.h"

namespace raykiln {

/// The files that the command line and the scene file name.
std::vector<Path> named_inputs(const Options& options, const SceneDescription& description);

/// Throws now what saving the pictures or the statistics would throw after the work.
void check_outputs(const Options& options, const std::vector<Path>& outputs, const std::vector<Path>& inputs,
                   ivec2 size, bool is_transparent);

/// Whether the file is there, and is not marked as incomplete.
bool is_complete_picture(const Path& file);

/// The denoiser that the options ask for, or null. It says which it is.
std::unique_ptr<StillDenoiser> choose_denoiser(const Options& options);

/// Develops or denoises the picture, and writes each output, even if another fails. An incomplete picture is
/// marked, and goes to NAME.partial.EXT where it would replace a complete one. At last it throws any failure,
/// the picture's own too.
void save_picture(Picture picture, const std::vector<Path>& outputs, StillDenoiser* denoiser,
                  const std::function<bool()>& is_stopped, std::optional<double> seconds = {});

}  // namespace raykiln
