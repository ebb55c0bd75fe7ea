#include "core/temporary_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <random>
#include <thread>

#include "core/digest.h"
#include "core/error.h"

namespace raykiln {
namespace {

constexpr std::string_view temporary_prefix = ".raykiln-";
/// Where a lock says nothing, a draft counts as abandoned once it has not been written for this long.
constexpr time_t longest_pause_seconds = 3600;
/// A process that clears the folder holds a lock for a moment.
constexpr int lock_attempts = 10;
constexpr auto lock_interval = std::chrono::milliseconds(20);

[[noreturn]] void fail_to_write(const Path& target) {
  throw Error("cannot write {}: {}", target.string(), std::strerror(errno));
}

/// Some shared file systems keep each machine's locks to that machine, so a draft's name says whose it is.
std::string host_tag() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return fmt::format("@{:x}.", std::hash<std::string_view>()(name.data()));
}

bool is_still_named(int descriptor, const Path& path) {
  struct stat held = {}, named = {};
  return fstat(descriptor, &held) == 0 && lstat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

/// -1 if another process holds the file, or has just removed it. A file system without locks goes without.
int open_locked(const Path& path, int flags, const Path& target) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) fail_to_write(target);
  const bool is_taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (!is_taken && is_still_named(descriptor, path)) return descriptor;
  close(descriptor);
  return -1;
}

void remove_if_abandoned(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  const int refusal = flock(descriptor, LOCK_SH | LOCK_NB) == 0 ? 0 : errno;
  const std::string name = path.filename();
  const bool is_foreign = name.find('@') != std::string::npos && name.find(host_tag()) == std::string::npos;
  struct stat status = {};
  const bool is_old =
      fstat(descriptor, &status) == 0 && time(nullptr) - status.st_mtime > longest_pause_seconds;
  if (refusal != EWOULDBLOCK && (is_old || (refusal == 0 && !is_foreign)) && is_still_named(descriptor, path))
    unlink(path.c_str());
  close(descriptor);
}

/// Listing a folder for each frame of a sequence would take quadratic time.
void clear_folder_once(const Path& folder) {
  static std::mutex mutex;
  static std::set<Path> cleared;
  const std::lock_guard lock(mutex);
  if (cleared.insert(folder).second) remove_abandoned_files(folder);
}

}  // namespace

AtomicFile::AtomicFile(const Path& target) : target_(target), resolved_(written_file(target)) {
  std::error_code ignored;
  const auto status = std::filesystem::status(target, ignored);
  if (exists(status) && !is_regular_file(status))
    throw Error("cannot write {}: it is not a regular file", target.string());
  clear_folder_once(resolved_.parent_path());
  while (descriptor_ < 0) {
    path_ = resolved_.parent_path() /
            fmt::format("{}{:x}{}tmp", temporary_prefix, std::random_device()(), host_tag());
    descriptor_ = open_locked(path_, O_EXCL, target);
  }
  if (exists(status)) permissions(path_, status.permissions(), ignored);
}

AtomicFile::~AtomicFile() {
  unlink(path_.c_str());
  close(descriptor_);
}

void AtomicFile::write_at(uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), off_t(offset));
    if (written < 0) fail_to_write(target_);
    bytes.remove_prefix(written);
    offset += written;
  }
  end_ = std::max(end_, offset);
}

void AtomicFile::check_room(uint64_t bytes) const {
  errno = posix_fallocate(descriptor_, 0, off_t(bytes));
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail_to_write(target_);
}

void AtomicFile::publish() {
  if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), resolved_.c_str()) != 0) fail_to_write(target_);
}

FileLock::FileLock(const Path& target) {
  const Path file = written_file(target);
  clear_folder_once(file.parent_path());
  path_ = file.parent_path() / fmt::format("{}{}.lock", temporary_prefix, digest(file.filename().native()));
  for (int attempt = 1; (descriptor_ = open_locked(path_, 0, target)) < 0; ++attempt) {
    if (attempt == lock_attempts) throw Error("{} is in use by another render", target.string());
    std::this_thread::sleep_for(lock_interval);
  }
}

FileLock::~FileLock() {
  unlink(path_.c_str());
  close(descriptor_);
}

void remove_abandoned_files(const Path& folder) {
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end;
       entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(temporary_prefix) && (name.ends_with(".tmp") || name.ends_with(".lock")))
      remove_if_abandoned(entry->path());
  }
}

Path written_file(const Path& target) {
  constexpr int max_links = 40;
  Path file = target.empty() ? "." : target;
  std::error_code ignored;
  for (int links = 0; links < max_links && is_symlink(file, ignored); ++links)
    file = file.parent_path() / read_symlink(file, ignored);
  return real_folder_of(file) / file.filename();
}

}  // namespace raykiln
