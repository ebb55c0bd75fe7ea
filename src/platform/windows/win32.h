#pragma once

// For this folder's sources alone, since windows.h defines macros with everyday names.
#include <windows.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "platform/filesystem.h"

namespace raykiln::platform {

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// The whole name with the prefix \\?\, which lifts the limit of 260 letters whatever the system's settings.
std::wstring system_name(const Path& name);

/// With the standard's code where it has one, so that messages are the same as on Linux.
std::error_code error_from(DWORD code);
inline std::error_code failure_unless(bool has_worked) {
  return has_worked ? std::error_code() : error_from(GetLastError());
}

struct CloseOwnedHandle {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, CloseOwnedHandle>;

inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Null if it fails, and GetLastError then says why. By default it opens a folder too.
OwnedHandle open_handle(const Path& name, DWORD access, DWORD creation = OPEN_EXISTING,
                        DWORD flags = FILE_FLAG_BACKUP_SEMANTICS, DWORD sharing = share_all);

/// The text of a function that is given a buffer and its size, and returns a length. Empty if that is 0.
template <class Query>
std::wstring queried_text(const Query& query) {
  constexpr DWORD longest_text = 32768;
  std::wstring text(longest_text, 0);
  const DWORD length = query(text.data(), longest_text);
  text.resize(length < longest_text ? length : 0);
  return text;
}

/// With all links resolved. Empty on drives that cannot tell.
inline std::wstring final_name(HANDLE file) {
  return queried_text(
      [&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(file, buffer, size, 0); });
}

/// The program's own folder, and then the PATH's absolute ones. Windows' own search would also try the
/// working folder, which may be a stranger's download.
std::vector<Path> program_folders();

/// Quoted as the C library splits a command line.
std::string quote_argument(const std::string& word);

}  // namespace raykiln::platform
