#pragma once

#include "core/files.h"
#include "platform/files.h"

// Hidden files beside a target. Each is locked while its process lives, which tells it from what a killed one
// left behind. A process clears those from a folder before it first writes there.
namespace raykiln {

/// A new file beside `target`, removed again unless it is published. So `target` is always whole: old or new.
class AtomicFile {
 public:
  explicit AtomicFile(const Path& target);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) { write_at(end_, bytes); }
  void write_at(uint64_t offset, std::string_view bytes);
  /// For another program to write to.
  const Path& draft() const { return path_; }
  /// Throws if the disk has no room for so many bytes, or if the target cannot be replaced now.
  void check_publishable(uint64_t bytes) const;
  /// Syncs, and renames it to the target. If another program keeps that from being replaced, the Error names
  /// the file beside it that has the new contents.
  void publish();

 private:
  Path target_, resolved_, path_;
  std::unique_ptr<platform::OpenFile> file_;
  uint64_t end_ = 0;
};

/// Keeps a file to one holder at a time. The file need not exist, and may be replaced meanwhile.
class FileLock {
 public:
  /// Throws if another has it.
  explicit FileLock(const Path& target);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  Path path_;
  std::unique_ptr<platform::OpenFile> file_;
};

/// Removes the drafts and locks that killed processes left in the folder.
void remove_abandoned_files(const Path& folder);

/// The file that writing to `target` replaces, as an absolute path without links.
Path written_file(const Path& target);

}  // namespace raykiln
