#include "core/file_watch.h"

#include <algorithm>

namespace raykiln {

FileWatch::Stamp FileWatch::stamp_of(const Path& file) {
  std::error_code missing;
  return {last_write_time(file, missing), file_size(file, missing)};
}

void FileWatch::watch(const std::vector<Path>& files) {
  std::map<Path, Watched> wanted;
  for (const Path& file : files) {
    if (const auto known = files_.find(file); known != files_.end()) {
      wanted.insert(*known);
    } else {
      const Stamp stamp = stamp_of(file);
      wanted[file] = {stamp, stamp};
    }
  }
  files_ = std::move(wanted);
}

std::optional<FileWatch::Change> FileWatch::poll() {
  if (since_poll_.seconds() < interval_seconds_) return std::nullopt;
  since_poll_.restart();
  Change change;
  bool is_still = true;
  for (auto& [file, watched] : files_) {
    const Stamp stamp = stamp_of(file);
    is_still = is_still && stamp == watched.seen;
    watched.seen = stamp;
    if (stamp == watched.reported) continue;
    change.files.push_back(file);
    change.newest = std::max(change.newest, stamp.modified);
  }
  if (!is_still || change.files.empty()) return std::nullopt;
  for (auto& [file, watched] : files_) watched.reported = watched.seen;
  return change;
}

}  // namespace raykiln
