#pragma once

#include <memory>

#include "core/files.h"

namespace raykiln {

/// A private folder among the temporary files, which is removed with all its contents. It is locked
/// meanwhile, so a later process can tell, and removes, what a killed one left behind.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute, and without links.
  const Path& path() const { return path_; }

 private:
  Path path_;
  std::shared_ptr<void> hold_;
};

}  // namespace raykiln
