#pragma once

#include "core/files.h"

namespace raykiln {

struct UnpackedArchive {
  std::vector<std::string> files;  ///< Relative to the folder, and sorted.
  std::vector<std::string> warnings;
};

bool is_archive_file(const Path& path);

/// Writes an archive's regular files into an empty folder, and nothing anywhere else. An inner archive
/// becomes a folder of its own name. What macOS adds is left out.
UnpackedArchive unpack_archive(std::string_view bytes, const Path& folder);

}  // namespace raykiln
