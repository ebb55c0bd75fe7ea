#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/error.h"
#include "core/temporary_files.h"
#include "core/text.h"
#include "platform/files.h"

namespace raykiln {

std::string read_file(const Path& path) {
  std::error_code failure;
  const auto size = fs::file_size(path, failure);
  if (failure) throw Error("cannot read {}: {}", path.string(), failure.message());
  const platform::Stream file = platform::open_stream(path, platform::StreamMode::read, failure);
  if (!file) throw Error("cannot read {}: {}", path.string(), failure.message());
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get())) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  return bytes;
}

std::string read_start_of_file(const Path& path, size_t bytes) {
  std::error_code ignored;
  const platform::Stream file = platform::open_stream(path, platform::StreamMode::read, ignored);
  std::string start(bytes, '\0');
  start.resize(file ? std::fread(start.data(), 1, bytes, file.get()) : 0);
  return start;
}

void append_to_file(const Path& path, std::string_view bytes) {
  std::error_code failure;
  const platform::Stream file = platform::open_stream(path, platform::StreamMode::append, failure);
  if (!file) throw Error("cannot write {}: {}", path.string(), failure.message());
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0)
    throw Error("cannot write {}: {}", path.string(), std::strerror(errno));
}

void write_file_atomically(const Path& path, std::string_view bytes) {
  AtomicFile temporary(path);
  temporary.write(bytes);
  temporary.publish();
}

void check_writable(const Path& path, uint64_t bytes) { AtomicFile(path).check_publishable(bytes); }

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
    if (const auto id = platform::id_of(file)) ids_.insert(*id);
}

bool FileSet::contains(const Path& file) const {
  const auto id = platform::id_of(file);
  return id && ids_.contains(*id);
}

void check_is_no_input(const Path& output, const FileSet& inputs) {
  if (inputs.contains(output)) throw Error("cannot write {}: the scene reads it", output.string());
}

std::string lowercase_extension(const Path& path) { return lowercase(path.extension().string()); }

}  // namespace raykiln
