#include "io/archive/unpack.h"

#include <algorithm>
#include <cerrno>

#include "io/archive/archive_reader.h"
#include "io/limits.h"
#include "platform/files.h"
#include "platform/system.h"

namespace raykiln {
namespace {

/// The disk's fault, and not the archive's.
class UnpackingFailure : public Error {
 public:
  using Error::Error;
};

void check_room(std::error_code failure) {
  if (failure)
    throw UnpackingFailure("cannot unpack it: {}; set {} to a folder with room", failure.message(),
                           platform::temporary_folder_variable());
}

bool is_macos_litter(const Path& name) {
  return name.filename().native().starts_with("._") || name.filename() == ".DS_Store" ||
         std::find(name.begin(), name.end(), "__MACOSX") != name.end();
}

class Unpacker {
 public:
  void unpack(std::string_view bytes, const Path& folder, const std::string& prefix, size_t depth) {
    if (depth == limits::archive_depth)
      throw ArchiveLimitError("its archives are nested more than {} deep", limits::archive_depth);
    // Whatever declares itself too large is refused before anything is written.
    for (ArchiveReader listing(bytes, declared_); listing.next();) {
      declared_.add(listing.declared_size());
      count_entry();
    }
    for (ArchiveReader reader(bytes, unpacked_); reader.next();) {
      if (is_macos_litter(reader.name())) continue;
      const std::string name = prefix + reader.name();
      if (is_archive_file(name))
        unpack_inner(reader.read_rest(), folder, name, depth + 1);
      else if (write(reader, folder / name))
        add_file(folder, name, prefix + reader.stored_name());
      else
        result.warnings.push_back(fmt::format("\"{}\" is left out: no file can have that name", name));
    }
  }

  UnpackedArchive result;

 private:
  void count_entry() {
    if (++entries_ > limits::archive_entries)
      throw ArchiveLimitError("it holds more than {} files and folders", limits::archive_entries);
  }

  void unpack_inner(std::string_view bytes, const Path& folder, const std::string& name, size_t depth) {
    const size_t files_before = result.files.size();
    try {
      unpack(bytes, folder, name + "/", depth);
    } catch (const ArchiveLimitError&) {
      throw;
    } catch (const UnpackingFailure&) {
      throw;
    } catch (const Error& error) {
      // The model may well be elsewhere.
      result.files.resize(files_before);
      result.warnings.push_back(fmt::format("\"{}\" is left out: {}", name, error.what()));
    }
  }

  /// False if the name is too long, or runs through a file.
  bool make_folders(const Path& folder) {
    if (size_t(std::distance(folder.begin(), folder.end())) > limits::archive_folder_depth) return false;
    std::error_code failure;
    if (is_directory(folder, failure)) return true;
    count_entry();
    if (!make_folders(folder.parent_path())) return false;
    if (create_directory(folder, failure)) return true;
    if (platform::means_full_disk(failure)) check_room(failure);
    return false;
  }

  bool write(ArchiveReader& reader, const Path& file) {
    if (!make_folders(file.parent_path())) return false;
    std::error_code failure;
    const platform::Stream stream = platform::open_stream(file, platform::StreamMode::write, failure);
    if (!stream && !platform::means_full_disk(failure)) return false;
    while (!failure && reader.read_block(block_, 1 << 20))
      if (std::fwrite(block_.data(), 1, block_.size(), stream.get()) != block_.size() ||
          std::fflush(stream.get()) != 0)
        failure = {errno, std::generic_category()};
    check_room(failure);
    return true;
  }

  /// A model from a machine with another code page spells its textures' names as that machine's archive does.
  void add_file(const Path& folder, const std::string& name, const std::string& stored_name) {
    result.files.push_back(name);
    std::error_code ignored;
    if (stored_name != name && make_folders((folder / stored_name).parent_path()))
      create_hard_link(folder / name, folder / stored_name, ignored);
  }

  UnpackedSize declared_, unpacked_;
  size_t entries_ = 0;
  std::string block_;
};

}  // namespace

bool is_archive_file(const Path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".zip" || extension == ".zae" || extension == ".7z" || extension == ".rar" ||
         extension == ".tar" || extension == ".tgz" ||
         (extension == ".gz" && lowercase_extension(path.stem()) == ".tar");
}

UnpackedArchive unpack_archive(std::string_view bytes, const Path& folder) {
  Unpacker unpacker;
  unpacker.unpack(bytes, folder, "", 0);
  std::vector<std::string>& files = unpacker.result.files;
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return std::move(unpacker.result);
}

}  // namespace raykiln
