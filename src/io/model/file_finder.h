#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "core/files.h"

namespace raykiln {

/// Finds the files that one model refers to, and lists each folder at most once. Safe from any thread.
class FileFinder {
 public:
  /// The file that a model in `folder` means by `reference`, which was written on its author's machine: with
  /// either slash, in any letter case, and perhaps under folders that did not come along.
  std::optional<Path> find(const Path& folder, std::string_view reference);

 private:
  std::optional<Path> find_entry(const Path& folder, const std::string& name);
  std::optional<Path> find_under(const Path& folder, std::span<const std::string> parts);

  std::mutex mutex_;
  std::map<Path, std::map<std::string, Path>> listings_;  ///< Each folder's entries, by name_key.
};

}  // namespace raykiln
