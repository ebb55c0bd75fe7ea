#include "io/trust_file.h"

#include <iomanip>
#include <sstream>

#include "core/error.h"
#include "core/log.h"
#include "core/resources.h"

namespace raykiln {
namespace {

/// None if it would be relative, since the working folder may be a stranger's.
Path trust_file() { return config_folder().is_absolute() ? config_folder() / "trusted.txt" : Path(); }

void append_to_trust_file(const std::string& lines) {
  if (lines.empty()) return;
  std::error_code ignored;
  create_directories(trust_file().parent_path(), ignored);
  try {
    append_to_file(trust_file(), lines);
  } catch (const Error&) {
    log::warning("cannot write {}, so your consent will not be remembered", trust_file().string());
  }
}

}  // namespace

Trust read_trust(bool covers_all) {
  Trust trust{.covers_all = covers_all};
  std::error_code missing;
  const uintmax_t size = file_size(trust_file(), missing);
  std::istringstream text(read_start_of_file(trust_file(), missing ? 0 : size));
  Path path;
  for (std::string kind, subject; text >> kind >> path;) {
    if (kind == "folder") trust.folders.insert(path);
    if (kind == "scene" && text >> std::quoted(subject)) trust.permits.insert({path, subject});
  }
  return trust;
}

void trust_folder_of(const Path& file, Trust& trust) {
  const Path folder = real_folder_of(file);
  std::ostringstream line;
  if (trust.folders.insert(folder).second) line << "folder " << folder << '\n';
  append_to_trust_file(line.str());
}

void remember_permits(const std::set<Permit>& permits, Trust& trust) {
  std::ostringstream lines;
  for (const Permit& permit : permits)
    if (trust.permits.insert(permit).second)
      lines << "scene " << permit.scene_file << ' ' << std::quoted(permit.subject) << '\n';
  append_to_trust_file(lines.str());
}

}  // namespace raykiln
