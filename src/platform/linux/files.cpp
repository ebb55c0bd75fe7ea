#include "platform/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace raykiln::platform {
namespace {

std::error_code failure_unless(bool has_worked) { return {has_worked ? 0 : errno, std::generic_category()}; }

int open_folder(const Path& folder) {
  return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

}  // namespace

Stream open_stream(const Path& file, StreamMode mode, std::error_code& failure) {
  Stream stream(std::fopen(file.c_str(), std::array{"re", "we", "ae"}[int(mode)]));
  failure = failure_unless(stream != nullptr);
  return stream;
}

bool means_full_disk(std::error_code failure) {
  return failure.value() == ENOSPC || failure.value() == EDQUOT;
}

std::string name_for_library(const Path& file) { return file; }

std::optional<FileId> id_of(const Path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

std::optional<FileId> id_of(std::FILE* stream) {
  struct stat status = {};
  if (fstat(fileno(stream), &status) != 0) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

bool is_special_file(const Path& file) {
  std::error_code ignored;
  return is_other(file, ignored) || equivalent(absolute(file, ignored).parent_path(), "/dev/fd", ignored);
}

bool is_on_other_computer(const Path&, const Path&) { return false; }

OpenFile::OpenFile(const Path& file, Mode mode, std::error_code& failure) : mode_(mode) {
  const int flags =
      std::array{O_RDONLY | O_NONBLOCK, O_WRONLY | O_CREAT, O_WRONLY | O_CREAT | O_EXCL}[int(mode)];
  handle_ = open(file.c_str(), flags | O_NOFOLLOW | O_CLOEXEC, 0666);
  failure = failure_unless(handle_ >= 0);
}

OpenFile::~OpenFile() {
  if (handle_ >= 0) close(int(handle_));
}

OpenFile::Lock OpenFile::try_lock() const {
  if (flock(int(handle_), (mode_ == Mode::read ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) return Lock::granted;
  return errno == EWOULDBLOCK ? Lock::taken : Lock::unsupported;
}

bool OpenFile::is_at(const Path& file) const {
  struct stat held = {}, named = {};
  return fstat(int(handle_), &held) == 0 && lstat(file.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

std::error_code OpenFile::write_at(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(int(handle_), bytes.data(), bytes.size(), off_t(offset));
    if (written < 0) return failure_unless(false);
    bytes.remove_prefix(written);
    offset += written;
  }
  return {};
}

std::error_code OpenFile::reserve(uint64_t bytes) const {
  errno = posix_fallocate(int(handle_), 0, off_t(bytes));
  return failure_unless(errno != ENOSPC && errno != EDQUOT && errno != EFBIG);
}

std::error_code OpenFile::sync() const { return failure_unless(fsync(int(handle_)) == 0); }

void copy_permissions(const Path& from, const Path& to) {
  std::error_code failure;
  if (const auto status = fs::status(from, failure); !failure) permissions(to, status.permissions(), failure);
}

std::error_code replace_file(const Path& draft, const Path& target) {
  return failure_unless(std::rename(draft.c_str(), target.c_str()) == 0);
}

std::error_code check_replaceable(const Path&) { return {}; }

Path create_private_folder(const Path& start, std::error_code& failure) {
  std::string name = start.native() + "XXXXXX";
  failure = failure_unless(mkdtemp(name.data()) != nullptr);
  return name;
}

std::shared_ptr<void> hold_folder(const Path& folder) {
  const int descriptor = open_folder(folder);
  flock(descriptor, LOCK_EX);
  return {nullptr, [descriptor](void*) { close(descriptor); }};
}

bool is_abandoned_folder(const Path& folder) {
  const int descriptor = open_folder(folder);
  if (descriptor < 0) return false;
  struct stat status = {};
  const bool is_abandoned = fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
                            flock(descriptor, LOCK_EX | LOCK_NB) == 0;
  close(descriptor);
  return is_abandoned;
}

}  // namespace raykiln::platform
