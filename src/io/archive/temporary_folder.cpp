#include "io/archive/temporary_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "core/error.h"

namespace raykiln {
namespace {

constexpr std::string_view temporary_folder_prefix = "raykiln-unpacked-";

int open_folder(const Path& folder) {
  return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void remove_abandoned_folders(const Path& parent) {
  std::error_code ignored;
  std::vector<Path> folders;
  for (std::filesystem::directory_iterator entry(parent, ignored), end; entry != end;
       entry.increment(ignored))
    if (entry->path().filename().native().starts_with(temporary_folder_prefix))
      folders.push_back(entry->path());
  for (const Path& folder : folders) {
    const int descriptor = open_folder(folder);
    if (descriptor < 0) continue;
    // An empty one may be new, and not locked yet.
    if (struct stat status = {}; fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
                                 !is_empty(folder, ignored) && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
      remove_all(folder, ignored);
    close(descriptor);
  }
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  Path parent = std::filesystem::temp_directory_path(failure);
  if (!failure) parent = canonical(parent, failure);
  if (failure) throw Error("there is no folder to unpack it in; set TMPDIR to one ({})", failure.message());
  static std::once_flag once;
  std::call_once(once, remove_abandoned_folders, parent);

  std::string name = fmt::format("{}XXXXXX", (parent / temporary_folder_prefix).native());
  if (!mkdtemp(name.data()))
    throw Error("cannot unpack it in {}: {}; set TMPDIR to another folder", parent.string(),
                std::strerror(errno));
  path_ = name;
  descriptor_ = open_folder(path_);
  flock(descriptor_, LOCK_EX);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
  close(descriptor_);
}

}  // namespace raykiln
