#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/error.h"

struct archive;

namespace raykiln {

/// An archive asks for more than `limits` allow.
class ArchiveLimitError : public Error {
 public:
  using Error::Error;
};

/// Counts unpacked bytes, and throws once they exceed the limit. Nested archives share one.
class UnpackedSize {
 public:
  void add(uint64_t bytes);

 private:
  uint64_t bytes_ = 0;
};

/// Reads the regular files of a ZIP, 7z, RAR or tar archive in memory, in their stored order.
class ArchiveReader {
 public:
  ArchiveReader(std::string_view bytes, UnpackedSize& unpacked);

  /// Moves to the next file, past folders and links. False at the end.
  bool next();

  /// In UTF-8, with forward slashes. It is relative and has no "." or "..", whatever the archive says.
  const std::string& name() const { return name_; }
  /// The same, but in the archive's own encoding.
  const std::string& stored_name() const { return stored_name_; }
  /// As the archive declares it, which need not be true.
  uint64_t declared_size() const { return declared_size_; }

  /// Fills `block` with the file's next bytes, up to `most`. False if there are no more.
  bool read_block(std::string& block, size_t most);
  std::string read_rest();

 private:
  [[noreturn]] void fail() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
  UnpackedSize& unpacked_;
  std::string name_, stored_name_;
  uint64_t declared_size_ = 0;
};

/// `name` with forward slashes, and without a root, "." or "..".
std::string contained_name(std::string_view name);

}  // namespace raykiln
