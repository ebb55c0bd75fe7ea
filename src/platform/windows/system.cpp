#include "platform/system.h"

#include <malloc.h>

#include <algorithm>

#include "platform/windows/win32.h"

namespace raykiln::platform {

std::string environment_variable(const char* name) {
  return to_utf8(queried_text([&](wchar_t* buffer, DWORD size) {
    return GetEnvironmentVariableW(to_utf16(name).c_str(), buffer, size);
  }));
}

Path home_folder() { return environment_variable("USERPROFILE"); }
Path user_config_folder() { return environment_variable("APPDATA"); }
Path user_cache_folder() { return environment_variable("LOCALAPPDATA"); }
const char* temporary_folder_variable() { return "TMP"; }
Path font_folder(const Path& prefix) { return prefix / "share/fonts"; }

std::vector<Path> drives() {
  std::vector<Path> roots;
  const DWORD present = GetLogicalDrives();
  for (char letter = 'A'; letter <= 'Z'; ++letter)
    if (present >> (letter - 'A') & 1) roots.emplace_back(letter + std::string(":/"));
  return roots;
}

std::string_view reserved_name_letters() { return R"(/\:*?"<>|)"; }

std::string host_name() { return environment_variable("COMPUTERNAME"); }

int process_id() { return int(GetCurrentProcessId()); }

uint64_t physical_memory_bytes() {
  MEMORYSTATUSEX status{.dwLength = sizeof(status)};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

void lower_priority_of_new_threads() {}

void trim_heaps() { _heapmin(); }

std::shared_ptr<void> use_utf8_locale() { return nullptr; }

std::optional<std::string> quote_for_shell(const std::string& word) {
  const auto is_safe = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("-_./=:+").find(char(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return word;
  // The line may be pasted into cmd.exe or PowerShell. Both expand some letters within quotes, and both take
  // an escaped quotation mark for the end of the quotes. PowerShell takes curly ones for plain.
  const std::wstring wide = to_utf16(word);
  const auto has_any = [&](const wchar_t* letters) {
    return wide.find_first_of(letters) != std::wstring::npos;
  };
  if (has_any(L"%!$`\r\n\u201C\u201D\u201E") || (has_any(L"\"") && has_any(L"&|<>^;(){}@'")))
    return std::nullopt;
  return quote_argument(word);
}

}  // namespace raykiln::platform
