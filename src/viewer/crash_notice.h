#pragma once

#include "core/files.h"

namespace raykiln {

/// On a CPU device a user's kernel runs inside the process, and can take it down. While one of these exists,
/// a crash names the kernel first. Only one may exist at a time.
class CrashNotice {
 public:
  /// A file to leave behind, and the message that tells of it.
  struct RecoveryFile {
    Path file;
    std::string contents, message;
  };

  explicit CrashNotice(const Path& kernel, RecoveryFile recovery = {});
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();
};

}  // namespace raykiln
