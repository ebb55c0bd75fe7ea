#include "io/input_file.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <climits>
#include <span>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

icu::UnicodeString decoded_name(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, name.data(), int(name.size()), &status);
  return {name.data(), int(name.size()), status == U_INVALID_CHAR_FOUND ? "windows-1252" : "UTF-8"};
}

std::string normalized_name(std::string_view name, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return form(status)->normalize(decoded_name(name), status).toUTF8String(result);
}

std::optional<Path> find_entry(const Path& folder, const std::string& name) {
  std::error_code failure;
  if (exists(folder / name, failure)) return folder / name;
  const std::string key = name_key(name);
  std::optional<Path> match;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, failure)) {
    const Path candidate = folder / entry.path().filename();
    // The least of several, because the order of a listing is arbitrary.
    if (name_key(candidate.filename().string()) == key && (!match || candidate < *match)) match = candidate;
  }
  return match;
}

std::optional<Path> find_under(const Path& folder, std::span<const std::string> parts) {
  std::optional<Path> path = folder;
  for (const std::string& part : parts)
    if (!(path = find_entry(*path, part))) return {};
  std::error_code failure;
  return is_regular_file(*path, failure) ? path : std::nullopt;
}

}  // namespace

std::string read_input(const Path& path) {
  std::string bytes = read_file(path);
  const std::string start = lowercase(trim(without_byte_order_mark(std::string_view(bytes).substr(0, 256))));
  if (start.starts_with("version https://git-lfs"))
    throw Error("{}: this is a Git LFS pointer, not the file itself; run `git lfs pull`", path.string());
  if (start.starts_with("<!doctype html") || start.starts_with("<html"))
    throw Error("{}: this is a web page, not the file itself; download the raw file", path.string());
  return bytes;
}

std::string without_signature(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  int length = 0;
  const int size = int(std::min<size_t>(bytes.size(), INT_MAX));
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &length, &status);
  bytes.erase(0, length);
  if (!encoding || std::string_view(encoding) == "UTF-8") return bytes;
  if (size == INT_MAX) throw Error("a text of over 2 GB must be saved as UTF-8, not as {}", encoding);
  std::string text;
  icu::UnicodeString(bytes.data(), size - length, encoding).toUTF8String(text);
  return text;
}

std::string unicode_name(std::string_view name) {
  return normalized_name(name, icu::Normalizer2::getNFCInstance);
}

std::string name_key(std::string_view name) {
  return normalized_name(name, icu::Normalizer2::getNFKCCasefoldInstance);
}

std::optional<Path> find_referenced_file(const Path& folder, std::string_view reference) {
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
