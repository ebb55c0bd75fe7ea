#include "io/model/file_finder.h"

#include <vector>

#include "core/text.h"
#include "io/input_file.h"

namespace raykiln {

std::optional<Path> FileFinder::find_entry(const Path& folder, const std::string& name) {
  std::error_code failure;
  if (exists(folder / name, failure)) return folder / name;
  const std::lock_guard lock(mutex_);
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (is_new)
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, failure)) {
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

std::optional<Path> FileFinder::find(const Path& folder, std::string_view reference) {
  std::string text(trim(reference));
  if (text.size() > 1 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
  std::replace(text.begin(), text.end(), '\\', '/');
  std::error_code failure;
  if (is_regular_file(folder / text, failure)) return folder / text;

  std::vector<std::string> parts;
  for (const Path& part : Path(text).relative_path()) parts.push_back(part.string());
  if (parts.empty()) return {};
  for (size_t first = 0; first < parts.size(); ++first)
    if (auto path = find_under(folder, std::span(parts).subspan(first))) return path;
  // Model sites repack a download with its pictures in a folder of their own.
  if (auto path = find_under(folder, std::vector<std::string>{"textures", parts.back()})) return path;
  return find_under(folder, std::vector<std::string>{"..", "textures", parts.back()});
}

}  // namespace raykiln
