#pragma once

#include "session/film/film.h"
#include "session/film/fingerprint.h"

// docs/long-renders.md has the format.
namespace raykiln {

struct Checkpoint {
  std::string fingerprint;
  Film film;  ///< Its region's corner is not stored: that is part of the fingerprint.
};

/// Takes any bytes. The Error for bad ones begins with `name`.
Checkpoint parse_checkpoint(std::string_view bytes, std::string_view name);

/// Replaces the empty `film` by the one saved in `file`, if there is such a file. It throws if the file is
/// damaged or from another render, or if a checkpoint could not be written there.
void resume_from_checkpoint(const Path& file, const Fingerprint& fingerprint, Film& film);

void write_checkpoint(const Path& file, const Fingerprint& fingerprint, const Film& film);

}  // namespace raykiln
