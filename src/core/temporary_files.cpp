#include "core/temporary_files.h"

#include <mutex>
#include <random>
#include <thread>

#include "core/digest.h"
#include "core/error.h"
#include "platform/system.h"

namespace raykiln {
namespace {

constexpr std::string_view temporary_prefix = ".raykiln-";
/// Where a lock says nothing, a draft counts as abandoned once it has not been written for this long.
constexpr auto longest_pause = std::chrono::hours(1);
/// A process that clears the folder holds a lock for a moment.
constexpr int lock_attempts = 10;
constexpr auto lock_interval = std::chrono::milliseconds(20);

constexpr std::string_view held_open = "another program has it open";

using platform::OpenFile;

void check_write(std::error_code failure, const Path& target) {
  if (failure == std::errc::device_or_resource_busy)
    throw Error("cannot write {}: {}; close it there, or choose another name", target.string(), held_open);
  if (failure) throw Error("cannot write {}: {}", target.string(), failure.message());
}

/// Some shared file systems keep each machine's locks to that machine, so a draft's name says whose it is.
std::string host_tag() { return fmt::format("@{:x}.", std::hash<std::string_view>()(platform::host_name())); }

/// Null if another process holds the file, or has just removed it. A file system without locks goes without.
std::unique_ptr<OpenFile> open_locked(const Path& path, OpenFile::Mode mode, const Path& target) {
  std::error_code failure;
  auto file = std::make_unique<OpenFile>(path, mode, failure);
  check_write(failure, target);
  return file->try_lock() != OpenFile::Lock::taken && file->is_at(path) ? std::move(file) : nullptr;
}

void remove_if_abandoned(const Path& path) {
  std::error_code failure;
  const OpenFile file(path, OpenFile::Mode::read, failure);
  if (failure) return;
  const OpenFile::Lock lock = file.try_lock();
  const std::string name = path.filename();
  const bool is_foreign = name.find('@') != std::string::npos && name.find(host_tag()) == std::string::npos;
  const bool is_old = last_write_time(path, failure) < fs::file_time_type::clock::now() - longest_pause;
  if (lock != OpenFile::Lock::taken && (is_old || (lock == OpenFile::Lock::granted && !is_foreign)) &&
      file.is_at(path))
    remove(path, failure);
}

/// "a.new.png" for "a.png", or "a.new2.png" if that exists.
Path free_name_beside(const Path& file) {
  std::error_code ignored;
  for (int count = 1;; ++count) {
    const std::string mark = count == 1 ? ".new" : fmt::format(".new{}", count);
    Path name = Path(file).replace_extension(mark + file.extension().string());
    if (!exists(name, ignored)) return name;
  }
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
  const auto status = fs::status(target, ignored);
  if (exists(status) && !is_regular_file(status))
    throw Error("cannot write {}: it is not a regular file", target.string());
  clear_folder_once(resolved_.parent_path());
  while (!file_) {
    path_ = resolved_.parent_path() /
            fmt::format("{}{:x}{}tmp", temporary_prefix, std::random_device()(), host_tag());
    file_ = open_locked(path_, OpenFile::Mode::write_new, target);
  }
  if (exists(status)) platform::copy_permissions(resolved_, path_);
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  remove(path_, ignored);
}

void AtomicFile::write_at(uint64_t offset, std::string_view bytes) {
  check_write(file_->write_at(offset, bytes), target_);
  end_ = std::max(end_, offset + bytes.size());
}

void AtomicFile::check_publishable(uint64_t bytes) const {
  check_write(file_->reserve(bytes), target_);
  check_write(platform::check_replaceable(resolved_), target_);
}

void AtomicFile::publish() {
  check_write(file_->sync(), target_);
  const std::error_code failure = platform::replace_file(path_, resolved_);
  if (failure == std::errc::device_or_resource_busy)
    if (const Path spare = free_name_beside(resolved_); !platform::replace_file(path_, spare))
      throw Error("cannot write {}: {}, so the new contents are in {}", target_.string(), held_open,
                  spare.string());
  check_write(failure, target_);
}

FileLock::FileLock(const Path& target) {
  const Path file = written_file(target);
  clear_folder_once(file.parent_path());
  path_ = file.parent_path() / fmt::format("{}{}.lock", temporary_prefix, digest(file.filename().native()));
  for (int attempt = 1; !(file_ = open_locked(path_, OpenFile::Mode::write, target)); ++attempt) {
    if (attempt == lock_attempts) throw Error("{} is in use by another render", target.string());
    std::this_thread::sleep_for(lock_interval);
  }
}

FileLock::~FileLock() {
  std::error_code ignored;
  remove(path_, ignored);
}

void remove_abandoned_files(const Path& folder) {
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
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
