#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <string>
#include <vector>

namespace raykiln {

struct ArchiveEntry {
  std::string name, bytes;
  bool is_link = false;  ///< To the path in `bytes`.
};

/// `format` and `options` are libarchive's. Names are stored as they are given.
inline std::string archive_bytes(const std::vector<ArchiveEntry>& entries, const char* format = "zip",
                                 const char* options = "") {
  std::string bytes;
  archive* writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  archive_write_set_options(writer, options);
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* to, const void* data, size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return la_ssize_t(size);
  };
  archive_write_open(writer, &bytes, nullptr, append, nullptr);
  for (const ArchiveEntry& file : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, file.name.c_str());
    archive_entry_set_mode(entry, (file.is_link ? AE_IFLNK : AE_IFREG) | 0644);
    if (file.is_link) archive_entry_set_symlink(entry, file.bytes.c_str());
    archive_entry_set_size(entry, file.is_link ? 0 : la_int64_t(file.bytes.size()));
    archive_write_header(writer, entry);
    if (!file.is_link) archive_write_data(writer, file.bytes.data(), file.bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes;
}

}  // namespace raykiln
