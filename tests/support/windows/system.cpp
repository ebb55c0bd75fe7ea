#include "support/system.h"

#include <list>

#include "platform/files.h"
#include "platform/windows/win32.h"

namespace raykiln {
namespace {

using platform::to_utf16;

template <class Function>
Function system_function(const char* name) {
  return reinterpret_cast<Function>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernel32"), name)));
}

platform::OwnedHandle inherited_output(const Path& file) {
  auto handle = platform::open_handle(file, GENERIC_WRITE, CREATE_ALWAYS, 0);
  SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

/// A library of that name is then not looked for again.
void load_first(const PROCESS_INFORMATION& process, std::string library) {
  std::ranges::replace(library, '/', '\\');
  const std::wstring name = to_utf16(library);
  const size_t bytes = (name.size() + 1) * sizeof(wchar_t);
  void* copy = VirtualAllocEx(process.hProcess, nullptr, bytes, MEM_COMMIT, PAGE_READWRITE);
  WriteProcessMemory(process.hProcess, copy, name.c_str(), bytes, nullptr);
  QueueUserAPC(system_function<PAPCFUNC>("LoadLibraryW"), process.hThread, reinterpret_cast<ULONG_PTR>(copy));
}

}  // namespace

bool is_under_wine() { return system_function<void*>("wine_get_unix_file_name") != nullptr; }

void ScopedVariable::set(const std::string& value) const {
  _wputenv_s(to_utf16(name_).c_str(), to_utf16(value).c_str());
}

void cap_this_process(size_t bytes, int seconds) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_PROCESS_TIME;
  limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = seconds * 10'000'000LL;
  limits.ProcessMemoryLimit = bytes;
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits));
  AssignProcessToJobObject(job, GetCurrentProcess());
}

void ensure_display() {}

// Wine starts a Linux program, but gives no handle to wait for it.
std::string xdotool(const std::string& words) {
  const Path answer = fs::temp_directory_path() / ("xdotool-" + std::to_string(GetCurrentProcessId()));
  const std::string unix_name = system_function<char* (*)(const wchar_t*)>("wine_get_unix_file_name")(
      platform::system_name(answer).c_str());
  const std::string script = "xdotool " + words + " >\"$0.part\"; mv \"$0.part\" \"$0\"";
  std::wstring line =
      to_utf16("sh -c " + platform::quote_argument(script) + ' ' + platform::quote_argument(unix_name));
  STARTUPINFOW start{.cb = sizeof(start)};
  PROCESS_INFORMATION process{};
  if (!CreateProcessW(L"Z:/bin/sh", line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &start,
                      &process))
    throw std::runtime_error("cannot start xdotool");
  while (!exists(answer)) Sleep(10);
  std::error_code failure;
  std::string text(256, 0);
  text.resize(std::fread(text.data(), 1, text.size(),
                         open_stream(answer, platform::StreamMode::read, failure).get()));
  remove(answer);
  return text.substr(0, text.find('\n'));
}

Process::Process(const std::vector<std::string>& words, const Setting& setting) {
  std::list<std::string> names;
  std::list<ScopedVariable> variables;
  std::string preloaded;
  for (const std::string& variable : setting.variables) {
    const std::string& name = names.emplace_back(variable.substr(0, variable.find('=')));
    if (name == "LD_PRELOAD")
      preloaded = variable.substr(name.size() + 1);
    else
      variables.emplace_front(name.c_str(), variable.substr(name.size() + 1));
  }
  std::wstring line;
  for (const std::string& word : words)
    line += to_utf16(word.find_first_of(" \t\"*?") == std::string::npos && !word.empty()
                         ? word
                         : platform::quote_argument(word)) +
            L' ';
  const auto out = inherited_output(setting.out), err = inherited_output(setting.err);
  STARTUPINFOW start{
      .cb = sizeof(start), .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = out.get(), .hStdError = err.get()};
  PROCESS_INFORMATION process{};
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr,
                      to_utf16(setting.folder.native()).c_str(), &start, &process))
    throw std::runtime_error("cannot start " + words[0]);
  if (!preloaded.empty()) load_first(process, preloaded);
  ResumeThread(process.hThread);
  CloseHandle(process.hThread);
  id_ = int(process.dwProcessId);
  handle_ = platform::OwnedHandle(process.hProcess);
}

std::string Process::x_window() const {
  for (HWND window = nullptr; (window = FindWindowExW(nullptr, window, L"GLFW30", nullptr));)
    if (DWORD owner = 0;
        IsWindowVisible(window) && GetWindowThreadProcessId(window, &owner) && int(owner) == id_)
      return std::to_string(reinterpret_cast<uintptr_t>(GetPropW(window, L"__wine_x11_whole_window")));
  return "";
}

void Process::send(Request request) {
  if (has_ended()) return;
  if (request == Request::kill) return void(TerminateProcess(handle_.get(), UINT(killed)));
  // That is how a console delivers its keys.
  const uintptr_t key = request == Request::interrupt ? CTRL_C_EVENT : CTRL_BREAK_EVENT;
  CloseHandle(CreateRemoteThread(handle_.get(), nullptr, 0,
                                 system_function<LPTHREAD_START_ROUTINE>("CtrlRoutine"),
                                 reinterpret_cast<void*>(key), 0, nullptr));
}

std::optional<int> Process::status(bool waits) {
  if (DWORD code = 0; WaitForSingleObject(handle_.get(), waits ? INFINITE : 0) == WAIT_OBJECT_0 &&
                      GetExitCodeProcess(handle_.get(), &code))
    status_ = int(code);
  return status_;
}

}  // namespace raykiln
