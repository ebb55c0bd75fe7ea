#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/filesystem.h"

namespace raykiln {

/// The whole file. Throws an Error that names the file and the cause.
std::string read_file(const Path& path);

/// At most so many bytes from its start; none if it cannot be read.
std::string read_start_of_file(const Path& path, size_t bytes);

/// Adds to the file's end, where it loses nothing that another process adds meanwhile.
void append_to_file(const Path& path, std::string_view bytes);

/// Writes under a temporary name, syncs and renames, so `path` is always whole: old or new.
void write_file_atomically(const Path& path, std::string_view bytes);

/// Throws the Error that writing `path` would, so that long work need not start.
void check_writable(const Path& path, uint64_t bytes = 1);

/// Whether the file exists in the folder or below it, once all links are resolved.
bool lies_within(const Path& file, const Path& folder);

/// The folder that holds the file or link, as an absolute path without links.
Path real_folder_of(const Path& file);

/// Existing files, which it recognises under any name and through any link.
class FileSet {
 public:
  void add(const std::vector<Path>& files);
  bool contains(const Path& file) const;

 private:
  std::set<std::pair<uint64_t, uint64_t>> ids_;
};

/// Throws if writing `output` would replace one of the files that a scene reads.
void check_is_no_input(const Path& output, const FileSet& inputs);

/// ".glb" for "Model.GLB".
std::string lowercase_extension(const Path& path);

}  // namespace raykiln
