#pragma once

#include <initializer_list>
#include <optional>

#include "core/files.h"

namespace raykiln::compute {

struct CompiledBinary {
  std::string binary;
  std::string log;
};

/// A compiled program's place on disk, under RAYKILN_CACHE_DIR or the user's cache folder. The cache only
/// saves time: an entry that is damaged, or cannot be written, is as good as absent.
class CacheEntry {
 public:
  /// The key is everything that the binary depends on.
  explicit CacheEntry(std::initializer_list<std::string_view> key);

  std::optional<CompiledBinary> load() const;
  void store(const CompiledBinary& compiled) const;

 private:
  Path path_;
};

}  // namespace raykiln::compute
