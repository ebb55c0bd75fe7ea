#include "platform/windows/filesystem.h"

#include "platform/files.h"
#include "platform/windows/win32.h"

namespace raykiln::fs {
namespace {

using platform::open_handle, platform::queried_text, platform::system_name, platform::to_utf8;
using std::filesystem::file_type;

/// Windows counts tenths of a microsecond from 1601.
using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
constexpr Ticks ticks_before_1970 = std::chrono::seconds(11'644'473'600);

bool succeeds(bool has_worked, const path& about, Failure failure) {
  if (!has_worked) failure.report(platform::failure_unless(false), about);
  return has_worked;
}

bool means_absent(DWORD code) {
  return platform::error_from(code) == std::errc::no_such_file_or_directory || code == ERROR_INVALID_NAME ||
         code == ERROR_BAD_PATHNAME || code == ERROR_DIRECTORY || code == ERROR_NOT_READY ||
         code == ERROR_BAD_NETPATH || code == ERROR_BAD_NET_NAME;
}

file_status status_of(const path& name, bool follows_links, Failure failure) {
  const auto handle =
      open_handle(name, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                  FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT));
  if (!handle) {
    const DWORD code = GetLastError();
    if (!means_absent(code)) return failure.report(platform::error_from(code), name), file_status();
    failure.note_absence(platform::error_from(code));
    return file_status(file_type::not_found);
  }
  if (GetFileType(handle.get()) != FILE_TYPE_DISK) return file_status(file_type::character);
  BY_HANDLE_FILE_INFORMATION info{};
  GetFileInformationByHandle(handle.get(), &info);
  // The files of a cloud drive are reparse points too, but stand for no other name.
  if (FILE_ATTRIBUTE_TAG_INFO tag{};
      !follows_links && (info.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
      GetFileInformationByHandleEx(handle.get(), FileAttributeTagInfo, &tag, sizeof(tag)) &&
      IsReparseTagNameSurrogate(tag.ReparseTag))
    return file_status(file_type::symlink);
  return file_status(info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? file_type::directory
                                                                      : file_type::regular);
}

std::optional<BY_HANDLE_FILE_INFORMATION> information_on(const path& name, Failure failure) {
  const auto handle = open_handle(name, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION info{};
  if (!succeeds(handle && GetFileInformationByHandle(handle.get(), &info), name, failure))
    return std::nullopt;
  return info;
}

}  // namespace

void Failure::report(std::error_code code, const path& about) const {
  if (!code_) throw filesystem_error(about.string(), code);
  *code_ = code;
}

void Failure::note_absence(std::error_code code) const {
  if (code_) *code_ = code;
}

file_status status(const path& name, Failure failure) { return status_of(name, true, failure); }
file_status symlink_status(const path& name, Failure failure) { return status_of(name, false, failure); }

bool is_empty(const path& name, Failure failure) {
  return is_directory(name, failure) ? directory_iterator(name, failure) == directory_iterator()
                                     : file_size(name, failure) == 0;
}

bool equivalent(const path& a, const path& b, Failure) {
  const auto id = platform::id_of(a);
  return id && id == platform::id_of(b);
}

uintmax_t file_size(const path& name, Failure failure) {
  const auto info = information_on(name, failure);
  if (info && !(info->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
    return uint64_t(info->nFileSizeHigh) << 32 | info->nFileSizeLow;
  if (info) failure.report(make_error_code(std::errc::is_a_directory), name);
  return uintmax_t(-1);
}

file_time_type last_write_time(const path& name, Failure failure) {
  const auto info = information_on(name, failure);
  if (!info) return file_time_type::min();
  const Ticks ticks(std::bit_cast<int64_t>(info->ftLastWriteTime));
  return std::chrono::file_clock::from_sys(std::chrono::sys_time<Ticks>(ticks - ticks_before_1970));
}

void last_write_time(const path& name, file_time_type time, Failure failure) {
  const auto ticks = duration_cast<Ticks>(std::chrono::file_clock::to_sys(time).time_since_epoch());
  const auto written = std::bit_cast<FILETIME>((ticks + ticks_before_1970).count());
  const auto handle = open_handle(name, FILE_WRITE_ATTRIBUTES);
  succeeds(handle && SetFileTime(handle.get(), nullptr, nullptr, &written), name, failure);
}

path current_path() {
  return to_utf8(
      queried_text([](wchar_t* buffer, DWORD size) { return GetCurrentDirectoryW(size, buffer); }));
}

void current_path(const path& folder) {
  succeeds(SetCurrentDirectoryW(platform::to_utf16(folder.native()).c_str()), folder, {});
}

path temp_directory_path(Failure failure) {
  const path folder =
      to_utf8(queried_text([](wchar_t* buffer, DWORD size) { return GetTempPathW(size, buffer); }));
  return is_directory(folder, failure) ? folder.parent_path() : path();
}

path absolute(const path& name, Failure) {
  if (name.is_absolute()) return name;
  if (name.root_name().empty()) return current_path() / name;
  // Each drive has a working folder of its own.
  return path(to_utf8(system_name(name.root_name()))) / name.relative_path();
}

path canonical(const path& name, Failure failure) {
  const auto handle = open_handle(name, FILE_READ_ATTRIBUTES);
  if (!succeeds(handle != nullptr, name, failure)) return {};
  const std::wstring real = platform::final_name(handle.get());
  const path whole = to_utf8(real.empty() ? system_name(name) : real);
  return whole.filename().empty() ? whole.parent_path() : whole;
}

path weakly_canonical(const path& name, Failure failure) {
  // Windows itself takes ".." by the letter.
  const path whole = absolute(name).lexically_normal();
  std::error_code absent;
  for (path head = whole;; head = head.parent_path()) {
    if (exists(head, absent))
      return head == whole ? canonical(head, failure)
                           : canonical(head, failure) / whole.lexically_relative(head);
    if (!head.has_relative_path()) return whole;
  }
}

bool create_directory(const path& name, Failure failure) {
  const std::error_code code = platform::failure_unless(CreateDirectoryW(system_name(name).c_str(), nullptr));
  if (std::error_code ignored; code && !is_directory(name, ignored)) failure.report(code, name);
  return !code;
}

bool create_directories(const path& name, Failure failure) {
  std::error_code ignored;
  if (is_directory(name, ignored)) return false;
  if (name.has_relative_path() && name.has_parent_path()) create_directories(name.parent_path(), ignored);
  return create_directory(name, failure);
}

void create_hard_link(const path& target, const path& link, Failure failure) {
  succeeds(CreateHardLinkW(system_name(link).c_str(), system_name(target).c_str(), nullptr), link, failure);
}

void create_symlink(const path& target, const path& link, Failure failure) {
  constexpr DWORD needs_no_administrator = 2;
  const path whole = link.parent_path() / target;
  succeeds(
      CreateSymbolicLinkW(system_name(link).c_str(), system_name(whole).c_str(),
                          needs_no_administrator | (is_directory(whole) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0)),
      link, failure);
}

void copy_file(const path& from, const path& to, Failure failure) {
  succeeds(CopyFileW(system_name(from).c_str(), system_name(to).c_str(), TRUE), from, failure);
}

void rename(const path& from, const path& to, Failure failure) {
  succeeds(MoveFileExW(system_name(from).c_str(), system_name(to).c_str(), MOVEFILE_REPLACE_EXISTING), from,
           failure);
}

bool remove(const path& name, Failure failure) {
  const std::wstring wide = system_name(name);
  const DWORD attributes = GetFileAttributesW(wide.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES && means_absent(GetLastError())) return false;
  return succeeds(
      attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(wide.c_str()) : DeleteFileW(wide.c_str()),
      name, failure);
}

void remove_all(const path& name, Failure failure) {
  if (std::error_code absent; is_directory(symlink_status(name, absent)))
    for (const directory_entry& entry : directory_iterator(name, failure)) remove_all(entry.path(), failure);
  remove(name, failure);
}

template <bool is_recursive>
void basic_directory_iterator<is_recursive>::enter(const path& folder, int depth, Failure failure) {
  if (folder.empty()) return failure.report(make_error_code(std::errc::no_such_file_or_directory), folder);
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(system_name(folder / "*").c_str(), &found);
  // An empty drive has not even ".".
  if (search == INVALID_HANDLE_VALUE)
    return void(succeeds(GetLastError() == ERROR_FILE_NOT_FOUND, folder, failure));
  do {
    const std::string name = to_utf8(found.cFileName);
    if (name != "." && name != "..") pending_.emplace_back(directory_entry(folder / name), depth);
  } while (FindNextFileW(search, &found));
  FindClose(search);
}

template <bool is_recursive>
basic_directory_iterator<is_recursive>& basic_directory_iterator<is_recursive>::increment(Failure failure) {
  const auto [left, depth] = std::move(pending_.back());
  pending_.pop_back();
  if (std::exchange(enters_next_, is_recursive) && is_directory(symlink_status(left.path(), failure)))
    enter(left.path(), depth + 1, failure);
  return *this;
}

template class basic_directory_iterator<false>;
template class basic_directory_iterator<true>;

}  // namespace raykiln::fs
