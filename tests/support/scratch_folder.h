#pragma once

#include <cstdlib>

#include "core/error.h"
#include "core/files.h"

namespace raykiln {

/// A new folder that is removed with all its contents.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "raykiln-test-XXXXXX").string();
    if (!mkdtemp(pattern.data())) throw Error("cannot make {}", pattern);
    path_ = pattern;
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
