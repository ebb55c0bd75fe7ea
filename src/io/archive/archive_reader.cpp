#include "io/archive/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

#include "core/text.h"
#include "io/input_file.h"
#include "io/limits.h"
#include "platform/system.h"

namespace raykiln {

void UnpackedSize::add(uint64_t bytes) {
  if (bytes > limits::decompressed_bytes - bytes_)
    throw ArchiveLimitError("it unpacks to more than {} bytes", limits::decompressed_bytes);
  bytes_ += bytes;
}

ArchiveReader::ArchiveReader(std::string_view bytes, UnpackedSize& unpacked)
    : archive_(archive_read_new(), archive_read_free), unpacked_(unpacked) {
  if (!archive_) throw std::bad_alloc();
  // libarchive converts names to the thread's locale, and loses those that it cannot spell.
  const auto locale = platform::use_utf8_locale();
  // Reading a ZIP file as a stream would take a cut-off one for whole.
  for (const auto support : {archive_read_support_format_zip_seekable, archive_read_support_format_7zip,
                             archive_read_support_format_rar, archive_read_support_format_rar5,
                             archive_read_support_format_tar, archive_read_support_filter_gzip})
    support(archive_.get());
  if (archive_read_open_memory(archive_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
    throw Error("the file is cut off, or is not an archive");
}

void ArchiveReader::fail() const {
  if (archive_read_has_encrypted_entries(archive_.get()) > 0)
    throw Error("the archive needs a password; unpack it first");
  const char* cause = archive_error_string(archive_.get());
  throw Error("the archive is damaged, cut off or of an unsupported kind{}{}: {}",
              name_.empty() ? "" : ", in ", name_, trim(cause ? cause : "it cannot be unpacked"));
}

bool ArchiveReader::next() {
  const auto locale = platform::use_utf8_locale();
  for (name_.clear(); name_.empty();) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return false;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    declared_size_ = uint64_t(std::max<la_int64_t>(archive_entry_size(entry), 0));
    const char* name = archive_entry_pathname(entry);
    if (name && archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry)) {
      stored_name_ = contained_name(name);
      // ZIP's encoding for names that are not UTF-8.
      name_ = contained_name(unicode_name(name, "ibm-437"));
    }
    // Even to skip an entry can mean to unpack it.
    if (name_.empty()) unpacked_.add(declared_size_ + limits::archive_entry_bytes);
  }
  return true;
}

bool ArchiveReader::read_block(std::string& block, size_t most) {
  // A large block for each of many small files would take most of the time.
  block.resize(declared_size_ > 0 ? std::min<uint64_t>(most, declared_size_ + 4096) : 4096);
  const la_ssize_t count = archive_read_data(archive_.get(), block.data(), block.size());
  if (count < 0) fail();
  unpacked_.add(count);
  block.resize(count);
  return count > 0;
}

std::string ArchiveReader::read_rest() {
  std::string bytes;
  for (std::string block; read_block(block, 1 << 20);) bytes += block;
  return bytes;
}

std::string contained_name(std::string_view name) {
  std::string result;
  while (!name.empty()) {
    const std::string_view part = name.substr(0, name.find_first_of("/\\"));
    name.remove_prefix(std::min(part.size() + 1, name.size()));
    if (!part.empty() && part != "." && part != "..") result.append(result.empty() ? "" : "/").append(part);
  }
  // On Windows, "C:" would lead to a drive.
  if (result.find(':') == 1) result[1] = '_';
  return result;
}

}  // namespace raykiln
