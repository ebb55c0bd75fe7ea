#pragma once

#include "jobs/film.h"
#include "jobs/fingerprint.h"

// docs/long-renders.md has the format.
namespace raykiln {

struct Checkpoint {
  std::string fingerprint;
  Film film;  ///< Its region's corner is not stored: that is part of the fingerprint.
};

/// Takes any bytes. The Error for bad ones begins with `name`.
Checkpoint parse_checkpoint(std::string_view bytes, std::string_view name);

/// The film saved in `file`, or an empty one if there is no such file. It throws if the file is damaged or
/// from another render, or if a checkpoint could not be written there.
Film open_checkpoint(const Path& file, const Fingerprint& fingerprint, const Shot& shot);

void write_checkpoint(const Path& file, const Fingerprint& fingerprint, const Film& film);

}  // namespace raykiln
