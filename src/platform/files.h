#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "platform/filesystem.h"

namespace raykiln::platform {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

enum class StreamMode { read, write, append };

/// A binary stream, or null. Use it in place of std::fopen and std::fstream, which misread names on Windows.
Stream open_stream(const Path& file, StreamMode mode, std::error_code& failure);

bool means_full_disk(std::error_code failure);

/// The name under which a library that takes UTF-8 can open the file, however long it is.
std::string name_for_library(const Path& file);

/// The same for a file under any name and through any link.
using FileId = std::pair<uint64_t, uint64_t>;
std::optional<FileId> id_of(const Path& file);
std::optional<FileId> id_of(std::FILE* stream);

/// Whether it is a pipe, a device or a name for an open descriptor, none of which can be replaced.
bool is_special_file(const Path& file);

/// Whether `file` is on another computer than `base` and than this one. Windows sends the user's credentials
/// to a computer as soon as a name on it is looked up.
bool is_on_other_computer(const Path& file, const Path& base);

/// An open file, which stays so when it is renamed or removed. A link is not followed.
class OpenFile {
 public:
  enum class Mode { read, write, write_new };
  enum class Lock { granted, taken, unsupported };

  /// The two modes that write create the file.
  OpenFile(const Path& file, Mode mode, std::error_code& failure);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  /// Shared if the file is open for reading. It lasts as long as this object, and hinders only other locks.
  Lock try_lock() const;
  /// Whether the name still leads to this file.
  bool is_at(const Path& file) const;

  std::error_code write_at(uint64_t offset, std::string_view bytes) const;
  /// Fails only if there is no room for so many bytes.
  std::error_code reserve(uint64_t bytes) const;
  std::error_code sync() const;

 private:
  Mode mode_;
  intptr_t handle_ = -1;
};

void copy_permissions(const Path& from, const Path& to);

/// Renames in one step. Windows refuses while another program has `target` open, unless that allows it. So it
/// is tried for two seconds, and then fails with std::errc::device_or_resource_busy.
std::error_code replace_file(const Path& draft, const Path& target);
/// The failure that `replace_file` would have because of `target`, as far as that can be told.
std::error_code check_replaceable(const Path& target);

/// A new folder that only this user can read, whose name begins with `start`.
Path create_private_folder(const Path& start, std::error_code& failure);
/// Marks the folder as in use, for as long as the result and this process live.
std::shared_ptr<void> hold_folder(const Path& folder);
/// Whether it is a folder of this user's that nobody holds.
bool is_abandoned_folder(const Path& folder);

}  // namespace raykiln::platform
