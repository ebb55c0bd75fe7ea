#pragma once

#include "render/program_cache.h"

namespace raykiln {

/// A built-in program that is compiled only once it is needed, on another thread.
class BackgroundProgram {
 public:
  BackgroundProgram(std::shared_ptr<ProgramCache> programs, std::string resource);

  /// Kernels that were made with other defines are dropped.
  void set_defines(const Defines& defines);
  const std::string& resource() const { return source_.resource; }
  /// Begins to compile, and does not wait.
  void start();
  /// Starts it, and waits only briefly, so that a window keeps responding.
  bool is_ready();
  /// Waits for the compiler if it must.
  compute::Kernel& kernel(const std::string& name);

 private:
  std::shared_ptr<ProgramCache> programs_;
  compute::ProgramSource source_;
  std::shared_future<ProgramCache::ProgramPointer> program_;
  /// Dropping one that still compiles would wait for it.
  std::vector<std::shared_future<ProgramCache::ProgramPointer>> outdated_;
  std::map<std::string, std::unique_ptr<compute::Kernel>> kernels_;
};

}  // namespace raykiln
