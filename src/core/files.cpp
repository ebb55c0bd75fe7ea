#include "core/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Through a link, the file that it points to is replaced.
Path resolve_link(const Path& target) {
  std::error_code ignored;
  return is_symlink(target, ignored) ? weakly_canonical(target) : target;
}

/// It is short, whatever the target's name.
std::string draft_prefix(const Path& target) {
  return fmt::format(".raykiln-{:x}-", std::hash<std::string>()(target.filename().string()));
}

}  // namespace

Draft::Draft(const Path& target) : target_(target), resolved_(resolve_link(target)) {
  std::error_code ignored;
  const auto status = std::filesystem::status(resolved_, ignored);
  if (exists(status) && !is_regular_file(status))
    throw Error("cannot write {}: it is not a regular file", target.string());
  // Machines that share a folder may share a process id too.
  path_ =
      resolved_.parent_path() / fmt::format("{}{:x}.tmp", draft_prefix(resolved_), std::random_device()());
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
  if (exists(status)) permissions(path_, status.permissions(), ignored);
}

Draft::~Draft() {
  close(descriptor_);
  std::remove(path_.c_str());
}

void Draft::write_at(uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), off_t(offset));
    if (written < 0) fail();
    bytes.remove_prefix(written);
    offset += written;
  }
  end_ = std::max(end_, offset);
}

void Draft::check_room(uint64_t bytes) const {
  errno = posix_fallocate(descriptor_, 0, off_t(bytes));
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail();
}

void Draft::publish() {
  if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), resolved_.c_str()) != 0) fail();
}

void Draft::fail() const { throw Error("cannot write {}: {}", target_.string(), std::strerror(errno)); }

void remove_abandoned_drafts(const Path& target) {
  const Path resolved = absolute(resolve_link(target));
  const std::string prefix = draft_prefix(resolved);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(resolved.parent_path(), ignored))
    if (entry.path().filename().string().starts_with(prefix)) remove(entry.path(), ignored);
}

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
  Draft draft(path);
  draft.write(bytes);
  draft.publish();
}

void check_writable(const Path& path, uint64_t bytes) { Draft(path).check_room(bytes); }

std::string lowercase_extension(const Path& path) { return lowercase(path.extension().string()); }

}  // namespace raykiln
