#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace raykiln {

using Path = std::filesystem::path;

/// The whole file. Throws an Error that names the file and the cause.
std::string read_file(const Path& path);

/// A new file beside `target`, removed again unless it is published. So `target` is always whole: old or new.
class Draft {
 public:
  explicit Draft(const Path& target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void write(std::string_view bytes) { write_at(end_, bytes); }
  void write_at(uint64_t offset, std::string_view bytes);
  /// Throws if the disk has no room for so many bytes.
  void check_room(uint64_t bytes) const;
  /// Syncs, and renames it to the target.
  void publish();

 private:
  [[noreturn]] void fail() const;

  Path target_, resolved_, path_;
  int descriptor_ = -1;
  uint64_t end_ = 0;
};

/// Removes the drafts of `target` that killed programs left.
void remove_abandoned_drafts(const Path& target);

/// Writes under a temporary name, syncs and renames, so `path` is always whole: old or new.
void write_file_atomically(const Path& path, std::string_view bytes);

/// Throws the Error that writing `path` would, so that long work need not start.
void check_writable(const Path& path, uint64_t bytes = 1);

/// ".glb" for "Model.GLB".
std::string lowercase_extension(const Path& path);

}  // namespace raykiln
