#pragma once

#include "app/options.h"
#include "jobs/denoising.h"
#include "jobs/picture.h"

namespace raykiln {

/// What one picture is written to.
struct PictureFiles {
  std::vector<Path> outputs;
  std::optional<Path> checkpoint;
};

/// Throws now what saving the pictures or the statistics would throw after the work. No file may be one of
/// the inputs, or serve two purposes.
void check_outputs(const Options& options, const std::vector<PictureFiles>& pictures, const FileSet& inputs,
                   ivec2 size);
void warn_of_lost_alpha(const std::vector<Path>& outputs, const FilmSettings& film);

/// Whether the file is a whole picture of this size, and is not marked as incomplete. It must be a part
/// of a render if `is_part`, and otherwise not.
bool is_complete_picture(const Path& file, ivec2 size, bool is_part);

/// The denoiser that the options ask for, or null. It says which it is. The built-in one runs on `device`, or
/// else on the best that works.
std::unique_ptr<StillDenoiser> choose_denoiser(const Options& options,
                                               const std::optional<compute::DeviceInfo>& device = {});

/// Develops or denoises the picture, and writes each output, even if another fails. An incomplete picture is
/// marked, and goes to NAME.partial.EXT where it would replace a complete one. That name is never an input's.
/// At last it throws any failure, the picture's own too.
void save_picture(Picture picture, const std::vector<Path>& outputs, const FileSet& inputs,
                  StillDenoiser* denoiser, const std::function<bool()>& is_stopped,
                  std::optional<double> seconds = {});

}  // namespace raykiln
