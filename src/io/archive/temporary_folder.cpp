#include "io/archive/temporary_folder.h"

#include <mutex>

#include "core/error.h"
#include "platform/files.h"
#include "platform/system.h"

namespace raykiln {
namespace {

constexpr std::string_view temporary_folder_prefix = "raykiln-unpacked-";

void remove_abandoned_folders(const Path& parent) {
  std::error_code ignored;
  std::vector<Path> folders;
  for (fs::directory_iterator entry(parent, ignored), end; entry != end; entry.increment(ignored))
    if (entry->path().filename().native().starts_with(temporary_folder_prefix))
      folders.push_back(entry->path());
  // An empty one may be new, and not held yet.
  for (const Path& folder : folders)
    if (!is_empty(folder, ignored) && platform::is_abandoned_folder(folder)) remove_all(folder, ignored);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  Path parent = fs::temp_directory_path(failure);
  if (!failure) parent = canonical(parent, failure);
  if (failure)
    throw Error("there is no folder to unpack it in; set {} to one ({})",
                platform::temporary_folder_variable(), failure.message());
  static std::once_flag once;
  std::call_once(once, remove_abandoned_folders, parent);

  path_ = platform::create_private_folder(parent / temporary_folder_prefix, failure);
  if (failure)
    throw Error("cannot unpack it in {}: {}; set {} to another folder", parent.string(), failure.message(),
                platform::temporary_folder_variable());
  hold_ = platform::hold_folder(path_);
}

TemporaryFolder::~TemporaryFolder() {
  hold_.reset();
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace raykiln
