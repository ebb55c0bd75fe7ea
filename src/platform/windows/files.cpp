#include "platform/files.h"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <random>

#include "platform/windows/win32.h"

namespace raykiln::platform {
namespace {

constexpr DWORD patience_milliseconds = 2000, retry_milliseconds = 50;

HANDLE as_handle(intptr_t number) { return reinterpret_cast<HANDLE>(number); }

OVERLAPPED at_offset(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = DWORD(offset);
  place.OffsetHigh = DWORD(offset >> 32);
  return place;
}

/// Some cloud drives number all their files 0.
std::optional<FileId> id_of_handle(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION info{};
  if (!handle || GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &info))
    return std::nullopt;
  const uint64_t index = uint64_t(info.nFileIndexHigh) << 32 | info.nFileIndexLow;
  return FileId(info.dwVolumeSerialNumber,
                index != 0 ? index : std::hash<std::wstring>()(final_name(handle)));
}

/// As on Linux, those who have the target open keep its old contents. It needs NTFS and Windows 10.
bool rename_as_posix(const Path& draft, const Path& target) {
  constexpr auto rename_with_flags = FILE_INFO_BY_HANDLE_CLASS(22);
  constexpr BOOLEAN replace_if_exists = 1, posix_semantics = 2;
  const std::wstring name = system_name(target);
  std::vector<std::byte> memory(sizeof(FILE_RENAME_INFO) + name.size() * sizeof(wchar_t));
  auto* info = reinterpret_cast<FILE_RENAME_INFO*>(memory.data());
  info->ReplaceIfExists = replace_if_exists | posix_semantics;
  info->FileNameLength = DWORD(name.size() * sizeof(wchar_t));
  std::ranges::copy(name, static_cast<wchar_t*>(info->FileName));
  const OwnedHandle handle = open_handle(draft, DELETE);
  return handle && SetFileInformationByHandle(handle.get(), rename_with_flags, info, DWORD(memory.size()));
}

/// Whether a handle with this sharing is refused because others have the file open.
bool is_in_use(const Path& file, DWORD sharing) {
  return !open_handle(file, DELETE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, sharing) &&
         GetLastError() == ERROR_SHARING_VIOLATION;
}

/// Virus scanners and indexers open a file for a moment after it is written.
template <class Attempt>
void retry_briefly(const Attempt& is_settled) {
  for (DWORD waited = 0; !is_settled() && waited < patience_milliseconds; waited += retry_milliseconds)
    Sleep(retry_milliseconds);
}

std::wstring computer_of(const Path& file) {
  const std::string root = absolute(file).root_name();
  std::wstring name = root.starts_with("//") ? to_utf16(root.substr(0, root.find('/', 2))) : L"";
  CharLowerBuffW(name.data(), DWORD(name.size()));
  return name;
}

}  // namespace

Stream open_stream(const Path& file, StreamMode mode, std::error_code& failure) {
  const int kind = int(mode);
  OwnedHandle handle = open_handle(
      file, std::array<DWORD, 3>{GENERIC_READ, GENERIC_WRITE, FILE_APPEND_DATA | SYNCHRONIZE}[kind],
      std::array{OPEN_EXISTING, CREATE_ALWAYS, OPEN_ALWAYS}[kind], FILE_ATTRIBUTE_NORMAL);
  if ((failure = failure_unless(handle != nullptr))) return nullptr;
  const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(handle.release()),
                                         mode == StreamMode::read ? _O_RDONLY : _O_WRONLY);
  Stream stream(_fdopen(descriptor, mode == StreamMode::read ? "rb" : "wb"));
  if (!stream) failure = {errno, std::generic_category()};
  return stream;
}

bool means_full_disk(std::error_code failure) { return failure == std::errc::no_space_on_device; }

std::string name_for_library(const Path& file) {
  const std::wstring whole = system_name(file);
  // A library's messages would show the prefix.
  return whole.size() < MAX_PATH ? file.string() : to_utf8(whole);
}

std::optional<FileId> id_of(const Path& file) {
  // To open a pipe is to connect to it.
  return is_special_file(file) ? std::nullopt : id_of_handle(open_handle(file, FILE_READ_ATTRIBUTES).get());
}

std::optional<FileId> id_of(std::FILE* stream) {
  return id_of_handle(as_handle(_get_osfhandle(_fileno(stream))));
}

bool is_special_file(const Path& file) { return system_name(file).starts_with(LR"(\\.\)"); }

bool is_on_other_computer(const Path& file, const Path& base) {
  const std::wstring computer = computer_of(file);
  return !computer.empty() && computer != computer_of(base);
}

OpenFile::OpenFile(const Path& file, Mode mode, std::error_code& failure) : mode_(mode) {
  OwnedHandle handle = open_handle(file, mode == Mode::read ? GENERIC_READ : GENERIC_WRITE,
                                   std::array{OPEN_EXISTING, OPEN_ALWAYS, CREATE_NEW}[int(mode)],
                                   FILE_FLAG_OPEN_REPARSE_POINT);
  failure = failure_unless(handle != nullptr);
  if (handle) handle_ = reinterpret_cast<intptr_t>(handle.release());
}

OpenFile::~OpenFile() {
  if (handle_ != -1) CloseHandle(as_handle(handle_));
}

OpenFile::Lock OpenFile::try_lock() const {
  // Windows' locks keep others from reading and writing, so this one lies beyond any file's end.
  OVERLAPPED place = at_offset(uint64_t(1) << 62);
  const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (mode_ == Mode::read ? 0 : LOCKFILE_EXCLUSIVE_LOCK);
  if (LockFileEx(as_handle(handle_), flags, 0, 1, 0, &place)) return Lock::granted;
  return GetLastError() == ERROR_LOCK_VIOLATION ? Lock::taken : Lock::unsupported;
}

bool OpenFile::is_at(const Path&) const {
  // Some drives have no lasting ids. Such a file loses its name only by being removed.
  FILE_STANDARD_INFO info{};
  return !GetFileInformationByHandleEx(as_handle(handle_), FileStandardInfo, &info, sizeof(info)) ||
         !info.DeletePending;
}

std::error_code OpenFile::write_at(uint64_t offset, std::string_view bytes) const {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written), offset += written) {
    OVERLAPPED place = at_offset(offset);
    if (!WriteFile(as_handle(handle_), bytes.data(), DWORD(std::min<size_t>(bytes.size(), 1 << 24)), &written,
                   &place))
      return failure_unless(false);
  }
  return {};
}

std::error_code OpenFile::reserve(uint64_t bytes) const {
  FILE_ALLOCATION_INFO room{};
  room.AllocationSize.QuadPart = LONGLONG(bytes);
  const std::error_code failure =
      failure_unless(SetFileInformationByHandle(as_handle(handle_), FileAllocationInfo, &room, sizeof(room)));
  return means_full_disk(failure) ? failure : std::error_code();
}

std::error_code OpenFile::sync() const { return failure_unless(FlushFileBuffers(as_handle(handle_))); }

void copy_permissions(const Path& from, const Path& to) {
  // No list of rights is longer.
  std::vector<std::byte> rights(1 << 17);
  DWORD size = 0;
  if (GetFileSecurityW(system_name(from).c_str(), DACL_SECURITY_INFORMATION, rights.data(),
                       DWORD(rights.size()), &size))
    SetFileSecurityW(system_name(to).c_str(), DACL_SECURITY_INFORMATION, rights.data());
}

std::error_code replace_file(const Path& draft, const Path& target) {
  std::error_code failure;
  // A target that is open is refused just as one is for want of rights.
  const auto may_be_held = [&] {
    return failure == std::errc::permission_denied || failure == error_from(ERROR_SHARING_VIOLATION);
  };
  retry_briefly([&] {
    rename_as_posix(draft, target) ? failure.clear() : rename(draft, target, failure);
    return !may_be_held();
  });
  return may_be_held() && is_in_use(target, FILE_SHARE_DELETE)
             ? make_error_code(std::errc::device_or_resource_busy)
             : failure;
}

std::error_code check_replaceable(const Path& target) {
  const DWORD attributes = GetFileAttributesW(system_name(target).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return failure_unless(GetLastError() != ERROR_INVALID_NAME);
  if (attributes & FILE_ATTRIBUTE_READONLY) return make_error_code(std::errc::permission_denied);
  bool is_free = false;
  retry_briefly([&] { return is_free = !is_in_use(target, share_all); });
  return is_free ? std::error_code() : make_error_code(std::errc::device_or_resource_busy);
}

// The folder for temporary files is the user's own, and passes its rights on.
Path create_private_folder(const Path& start, std::error_code& failure) {
  for (;;) {
    const Path name = start.native() + std::to_string(std::random_device()());
    if (create_directory(name, failure) || failure) return name;
  }
}

std::shared_ptr<void> hold_folder(const Path& folder) {
  return open_handle(folder, FILE_LIST_DIRECTORY, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                     FILE_SHARE_READ | FILE_SHARE_WRITE);
}

bool is_abandoned_folder(const Path& folder) {
  std::error_code absent;
  return is_directory(symlink_status(folder, absent)) && open_handle(folder, DELETE);
}

}  // namespace raykiln::platform
