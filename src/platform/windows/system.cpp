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

std::string quote_for_shell(const std::string& word) {
  const auto is_safe = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("-_./=:+").find(char(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return word;
  const std::string quoted = quote_argument(word);
  if (word.find_first_of("\"%") == std::string::npos) return quoted;
  // cmd.exe takes even an escaped quotation mark for the end of the quotes, and a name may come from a
  // stranger's model. So it is shown no quotes at all.
  std::string escaped;
  for (const char c : quoted)
    escaped +=
        (std::string_view("\"%!^&|<>()").find(c) == std::string_view::npos ? "" : "^") + std::string(1, c);
  return escaped;
}

}  // namespace raykiln::platform
