#include "compute/binary_cache.h"

#include <algorithm>
#include <vector>

#include "core/digest.h"
#include "core/error.h"
#include "platform/system.h"

namespace raykiln::compute {
namespace {

constexpr size_t digest_length = 32;
/// Every save of a kernel that is being edited adds an entry.
constexpr size_t max_cache_entries = 512;

Path cache_folder() {
  if (const Path chosen = platform::environment_variable("RAYKILN_CACHE_DIR"); !chosen.empty())
    return chosen / "kernels";
  const Path usual = platform::user_cache_folder();
  return usual.empty() ? usual : usual / "raykiln/kernels";
}

void remove_least_recently_used(const Path& folder) {
  std::vector<std::pair<fs::file_time_type, Path>> entries;
  for (const auto& entry : fs::directory_iterator(folder))
    if (entry.path().extension() == ".rkbin") entries.emplace_back(entry.last_write_time(), entry.path());
  std::sort(entries.rbegin(), entries.rend());
  for (size_t i = max_cache_entries; i < entries.size(); ++i) remove(entries[i].second);
}

}  // namespace

CacheEntry::CacheEntry(std::initializer_list<std::string_view> key) {
  std::string digests;
  for (const std::string_view part : key) digests += digest(part);
  if (const Path folder = cache_folder(); !folder.empty()) path_ = folder / (digest(digests) + ".rkbin");
}

// A file is the digest of the rest, the log, a zero byte, and the binary.
std::optional<CompiledBinary> CacheEntry::load() const {
  std::string bytes;
  try {
    bytes = read_file(path_);
  } catch (const Error&) {
    return std::nullopt;
  }
  const size_t log_end = bytes.find('\0', digest_length);
  if (log_end == std::string::npos ||
      !bytes.starts_with(digest(std::string_view(bytes).substr(digest_length))))
    return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);
  return CompiledBinary{bytes.substr(log_end + 1), bytes.substr(digest_length, log_end - digest_length)};
}

void CacheEntry::store(const CompiledBinary& compiled) const {
  if (path_.empty()) return;
  const std::string contents = compiled.log + '\0' + compiled.binary;
  try {
    create_directories(path_.parent_path());
    write_file_atomically(path_, digest(contents) + contents);
    remove_least_recently_used(path_.parent_path());
  } catch (const std::runtime_error&) {
    // The next run compiles again.
  }
}

}  // namespace raykiln::compute
