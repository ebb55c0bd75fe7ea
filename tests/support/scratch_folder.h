#pragma once

#include "core/error.h"
#include "core/files.h"
#include "platform/files.h"

namespace raykiln {

/// A new folder that is removed with all its contents.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code failure;
    path_ = platform::create_private_folder(fs::temp_directory_path() / "raykiln-test-", failure);
    if (failure) throw Error("cannot make {}", path_.string());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

  Path write(const Path& name, std::string_view bytes) const {
    create_directories((path_ / name).parent_path());
    write_file_atomically(path_ / name, bytes);
    return path_ / name;
  }

 private:
  Path path_;
};

}  // namespace raykiln
