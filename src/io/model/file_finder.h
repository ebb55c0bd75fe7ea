#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "core/files.h"

namespace raykiln {

/// Finds the files that one model refers to, and lists each folder at most once. Safe from any thread.
///
/// A stranger's model must not bring a private file into the image. So unless the model is trusted, a file
/// counts only within the model's folder or, for an image or material file, a usual folder beside that one.
/// For a model from an archive, it counts anywhere within that archive.
class FileFinder {
 public:
  enum class Kind { image_or_material, raw_bytes };

  FileFinder(const Path& model, bool is_trusted, Path archive_folder = {})
      : model_folder_(real_folder_of(model)),
        archive_folder_(std::move(archive_folder)),
        is_trusted_(is_trusted) {}

  /// The file that a file in `folder` means by `reference`, which was written on its author's machine: with
  /// either slash, in any letter case, and perhaps under folders that did not come along.
  std::optional<Path> find(const Path& folder, std::string_view reference,
                           Kind kind = Kind::image_or_material);
  /// To follow the name of a file that `find` did not give: "is missing", or that it needs trust.
  std::string_view why_not_found(const Path& folder, std::string_view reference);

  /// All that references have led to so far, in reach or not.
  std::vector<Path> references() const;

 private:
  bool is_in_reach(const Path& file, Kind kind) const;
  std::optional<Path> search(const Path& folder, std::string_view reference,
                             const std::function<bool(const Path&)>& accepts);
  std::optional<Path> find_entry(const Path& folder, const std::string& name);
  std::optional<Path> find_under(const Path& folder, std::span<const std::string> parts);
  std::optional<Path> find_in_archive(const Path& name);

  Path model_folder_, archive_folder_;
  bool is_trusted_;
  mutable std::mutex mutex_;
  std::set<Path> references_;
  std::map<Path, std::map<std::string, Path>> listings_;  ///< Each folder's entries, by name_key.
  std::map<std::string, Path> archived_;  ///< For each name_key in the archive, the file nearest the model.
};

}  // namespace raykiln
