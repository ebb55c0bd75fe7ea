#pragma once

#include <future>
#include <mutex>

#include "compute/device.h"

namespace raykiln {

using Defines = std::map<std::string, std::string>;

/// The programs that work on one scene. It can compile all of them for other switches beforehand, so that an
/// edit which changes those waits for no compiler. Any thread may call it.
class ProgramCache {
 public:
  using ProgramPointer = std::shared_ptr<const compute::Program>;

  explicit ProgramCache(compute::Device& device) : device_(device) {}

  compute::Device& device() const { return device_; }

  /// Builds it, unless it has it.
  ProgramPointer get(const compute::ProgramSource& source);
  bool has(const compute::ProgramSource& source) const;
  /// For a source whose file has changed. Its other variants are forgotten.
  void replace(const compute::ProgramSource& source, ProgramPointer program);

  /// Builds each program that takes these switches, with these values.
  void compile_variant(const Defines& switches);
  bool has_variant(const Defines& switches) const;
  /// The two above leave out this program wherever it lacks only another value of that switch.
  void defer(const std::string& resource, const std::string& name);
  /// Frees the variants that differ from these switches in any but the `free` one.
  void keep_variants(const Defines& switches, const std::string& free);

 private:
  struct Entry {
    compute::ProgramSource source;
    std::shared_future<ProgramPointer> program;
  };

  /// The mutex must be held.
  bool is_built(const compute::ProgramSource& source) const;
  bool is_deferred(const compute::ProgramSource& source) const;
  /// The sources of a variant that are not built yet.
  std::vector<compute::ProgramSource> missing_for(const Defines& switches) const;

  compute::Device& device_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  std::map<std::string, std::string> deferred_;
};

}  // namespace raykiln
