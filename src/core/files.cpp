#include "core/files.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/error.h"
#include "core/temporary_files.h"
#include "core/text.h"

namespace raykiln {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace

std::string read_file(const Path& path) {
  std::error_code failure;
  const auto size = std::filesystem::file_size(path, failure);
  if (failure) throw Error("cannot read {}: {}", path.string(), failure.message());
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get())) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  return bytes;
}

void write_file_atomically(const Path& path, std::string_view bytes) {
  AtomicFile temporary(path);
  temporary.write(bytes);
  temporary.publish();
}

void check_writable(const Path& path, uint64_t bytes) { AtomicFile(path).check_room(bytes); }

bool lies_within(const Path& file, const Path& folder) {
  std::error_code no_file, no_folder;
  const Path inner = canonical(file, no_file), outer = canonical(folder / ".", no_folder);
  return !no_file && !no_folder &&
         std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

Path real_folder_of(const Path& file) {
  const Path folder = absolute(file).parent_path();
  std::error_code unreachable;
  const Path real = weakly_canonical(folder, unreachable);
  return unreachable ? folder : real;
}

void FileSet::add(const std::vector<Path>& files) {
  for (const Path& file : files)
    if (struct stat status{}; stat(file.c_str(), &status) == 0) inodes_.emplace(status.st_dev, status.st_ino);
}

bool FileSet::contains(const Path& file) const {
  struct stat status = {};
  return stat(file.c_str(), &status) == 0 && inodes_.contains({status.st_dev, status.st_ino});
}

void check_is_no_input(const Path& output, const FileSet& inputs) {
  if (inputs.contains(output)) throw Error("cannot write {}: the scene reads it", output.string());
}

std::string lowercase_extension(const Path& path) { return lowercase(path.extension().string()); }

}  // namespace raykiln
