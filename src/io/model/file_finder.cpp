#include "io/model/file_finder.h"

#include <vector>

#include "core/text.h"
#include "io/input_file.h"
#include "platform/files.h"
#include "platform/system.h"

namespace raykiln {
namespace {

bool is_usual_asset_folder(const Path& folder) {
  static const std::set<std::string> names{"textures", "texture",      "tex",      "maps",
                                           "map",      "materials",    "material", "mtl",
                                           "mtls",     "sourceimages", "images",   "bitmaps"};
  const std::string name = lowercase(folder.filename().string());
  // On a French desktop, ~/Images holds the user's own photographs.
  std::error_code ignored;
  return names.contains(name) &&
         !(name == "images" && equivalent(folder.parent_path(), platform::home_folder(), ignored));
}

bool has_picture_extension(const Path& file) {
  static const std::set<std::string> extensions{".png", ".jpg",  ".jpeg", ".tga", ".bmp",
                                                ".tif", ".tiff", ".dds",  ".psd", ".webp"};
  return extensions.contains(lowercase_extension(file));
}

}  // namespace

std::optional<Path> FileFinder::find_entry(const Path& folder, const std::string& name) {
  std::error_code failure;
  if (exists(folder / name, failure)) return folder / name;
  const std::lock_guard lock(mutex_);
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (is_new)
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, failure)) {
      const Path found = entry.path().filename();
      Path& known = listing->second[name_key(found.string())];
      // The least of several, because the order of a listing is arbitrary.
      if (known.empty() || found < known) known = found;
    }
  const auto match = listing->second.find(name_key(name));
  return match == listing->second.end() ? std::nullopt : std::optional(folder / match->second);
}

std::optional<Path> FileFinder::find_under(const Path& folder, std::span<const std::string> parts) {
  std::optional<Path> path = folder;
  for (const std::string& part : parts) {
    path = find_entry(*path, part);
    if (!path) return {};
  }
  std::error_code failure;
  return is_regular_file(*path, failure) ? path : std::nullopt;
}

std::optional<Path> FileFinder::find_in_archive(const Path& name) {
  const std::lock_guard lock(mutex_);
  const auto remoteness = [&](const Path& file) {
    const Path way = file.lexically_relative(model_folder_);
    return std::tuple(std::count(way.begin(), way.end(), ".."), std::distance(way.begin(), way.end()), way);
  };
  std::error_code failure;
  if (archived_.empty())
    for (const auto& entry : fs::recursive_directory_iterator(archive_folder_, failure)) {
      if (!entry.is_regular_file(failure)) continue;
      Path& known = archived_[name_key(entry.path().filename().string())];
      if (known.empty() || remoteness(entry.path()) < remoteness(known)) known = entry.path();
    }
  std::vector<Path> names{name};
  // Model sites convert and rename pictures, and leave the model as it is.
  if (has_picture_extension(name))
    for (const char* extension : {".png", ".jpeg", ".jpg"})
      names.insert(names.end(), {Path(name).replace_extension(extension), name.string() + extension});
  for (const Path& each : names)
    if (const auto match = archived_.find(name_key(each.string())); match != archived_.end())
      return match->second;
  return {};
}

bool FileFinder::is_in_reach(const Path& file, Kind kind) const {
  if (!archive_folder_.empty()) return is_trusted_ || lies_within(file, archive_folder_);
  if (is_trusted_ || lies_within(file, model_folder_)) return true;
  if (kind == Kind::raw_bytes) return false;
  std::error_code failure;
  for (Path folder = canonical(file, failure).parent_path(); folder.has_relative_path();
       folder = folder.parent_path())
    if (folder.parent_path() == model_folder_.parent_path()) return is_usual_asset_folder(folder);
  return false;
}

std::optional<Path> FileFinder::find(const Path& folder, std::string_view reference, Kind kind) {
  return search(folder, reference, [&](const Path& file) {
    const std::lock_guard lock(mutex_);
    references_.insert(file);
    return is_in_reach(file, kind);
  });
}

std::string_view FileFinder::why_not_found(const Path& folder, std::string_view reference) {
  return search(folder, reference, [](const Path&) { return true; })
             ? "is outside the model's folder, so it counts as missing (--trust reads it)"
             : "is missing";
}

std::vector<Path> FileFinder::references() const {
  const std::lock_guard lock(mutex_);
  return {references_.begin(), references_.end()};
}

std::optional<Path> FileFinder::search(const Path& folder, std::string_view reference,
                                       const std::function<bool(const Path&)>& accepts) {
  std::string text(trim(reference));
  if (text.size() > 1 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
  std::replace(text.begin(), text.end(), '\\', '/');
  // What is left of file:///C:/a.png.
  if (text.starts_with('/') && text.find(":/") == 2) text.erase(0, 1);
  std::error_code failure;
  const bool may_look = is_trusted_ || !platform::is_on_other_computer(folder / text, model_folder_);
  if (may_look && is_regular_file(folder / text, failure) && accepts(folder / text)) return folder / text;

  std::vector<std::string> parts;
  for (const Path& part : Path(text).relative_path()) parts.push_back(part.string());
  if (parts.empty()) return {};
  const auto guess = [&](std::span<const std::string> tail) {
    const std::optional<Path> path = find_under(folder, tail);
    return path && accepts(*path) ? path : std::nullopt;
  };
  for (size_t first = 0; first < parts.size(); ++first)
    if (auto path = guess(std::span(parts).subspan(first))) return path;
  // Model sites repack a download with its images in a folder of their own.
  if (auto path = guess(std::vector<std::string>{"textures", parts.back()})) return path;
  if (auto path = guess(std::vector<std::string>{"..", "textures", parts.back()})) return path;
  return archive_folder_.empty() ? std::nullopt : find_in_archive(parts.back());
}

}  // namespace raykiln
