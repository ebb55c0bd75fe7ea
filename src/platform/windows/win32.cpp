#include "platform/windows/win32.h"

#include <algorithm>
#include <ranges>

#include "platform/system.h"

namespace raykiln::platform {
namespace {

/// Empty if the flags refuse the text.
std::wstring decoded(std::string_view text, UINT code_page, DWORD flags) {
  std::wstring wide(text.size(), 0);
  wide.resize(
      MultiByteToWideChar(code_page, flags, text.data(), int(text.size()), wide.data(), int(wide.size())));
  return wide;
}

/// Old models spell their textures' names in the code page of the Windows that made them.
std::wstring decoded_element(std::string_view name) {
  const std::wstring wide = decoded(name, CP_UTF8, MB_ERR_INVALID_CHARS);
  return wide.empty() ? decoded(name, CP_ACP, 0) : wide;
}

class WindowsErrors final : public std::error_category {
  const char* name() const noexcept override { return "windows"; }

  std::string message(int code) const override {
    std::string text = to_utf8(queried_text([&](wchar_t* buffer, DWORD size) {
      return FormatMessageW(
          FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, nullptr,
          code, 0, buffer, size, nullptr);
    }));
    text.erase(text.find_last_not_of(". ") + 1);
    return text.empty() ? "error " + std::to_string(code) : text;
  }
};

}  // namespace

std::wstring to_utf16(std::string_view text) { return decoded(text, CP_UTF8, 0); }

std::string to_utf8(std::wstring_view text) {
  std::string narrow(3 * text.size(), 0);
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), int(text.size()), narrow.data(),
                                    int(narrow.size()), nullptr, nullptr));
  return narrow;
}

std::wstring system_name(const Path& name) {
  if (name.empty()) return {};
  std::wstring wide;
  for (const auto element : std::views::split(name.native(), '/'))
    wide += decoded_element({element.begin(), element.end()}) + L'\\';
  wide.pop_back();
  // After a colon comes the name of a hidden stream of a file. A question mark makes the name invalid.
  std::replace(wide.begin() + std::min<size_t>(wide.size(), 2), wide.end(), L':', L'?');
  const std::wstring whole = queried_text(
      [&](wchar_t* buffer, DWORD size) { return GetFullPathNameW(wide.c_str(), size, buffer, nullptr); });
  if (whole.empty() || whole.starts_with(LR"(\\.\)") || whole.starts_with(LR"(\\?\)")) return whole;
  return whole.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + whole.substr(1) : LR"(\\?\)" + whole;
}

std::error_code error_from(DWORD code) {
  static const WindowsErrors windows_errors;
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
      return make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED:
      return make_error_code(std::errc::permission_denied);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return make_error_code(std::errc::file_exists);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return make_error_code(std::errc::no_space_on_device);
    default:
      return {int(code), windows_errors};
  }
}

OwnedHandle open_handle(const Path& name, DWORD access, DWORD creation, DWORD flags, DWORD sharing) {
  const std::wstring wide = system_name(name);
  HANDLE handle = CreateFileW(wide.c_str(), access, sharing, nullptr, creation, flags, nullptr);
  return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::vector<Path> program_folders() {
  const Path program = to_utf8(
      queried_text([](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(nullptr, buffer, size); }));
  std::vector<Path> folders{program.parent_path()};
  std::string list = environment_variable("PATH");
  std::erase(list, '"');
  for (const auto entry : std::views::split(list, ';'))
    if (const Path folder = std::string(entry.begin(), entry.end()); folder.is_absolute())
      folders.push_back(folder);
  return folders;
}

std::string quote_argument(const std::string& word) {
  std::string quoted = "\"";
  // Backslashes are doubled only before a quotation mark.
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

}  // namespace raykiln::platform
