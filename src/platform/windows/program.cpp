#include "platform/program.h"

#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "platform/windows/output_tap.h"
#include "platform/windows/win32.h"

// MinGW declares these only in headers that bring much else.
extern "C" int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** environment, int expands_wildcards,
                              int* startup);
extern "C" UINT WINAPI timeBeginPeriod(UINT milliseconds);

namespace raykiln::platform {
namespace {

UINT earlier_code_page = 0;
bool has_nowhere_to_print = false;

/// The console is the shell's too.
void restore_console() {
  if (earlier_code_page != 0) SetConsoleOutputCP(earlier_code_page);
}

bool leads_to_file_or_pipe(std::FILE* stream) {
  const DWORD type = GetFileType(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))));
  return type == FILE_TYPE_DISK || type == FILE_TYPE_PIPE;
}

void ready_console() {
  // Lines end alike on both systems.
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  earlier_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_console);
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; GetConsoleMode(errors, &mode))
    SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace

std::vector<std::string> start_program(int, char**) {
  // The working folder may be a stranger's download, so drivers must not load their parts from there.
  SetDllDirectoryW(L"");
  // An empty drive would raise a dialogue.
  SetErrorMode(SEM_FAILCRITICALERRORS);
  // Otherwise every sleep takes 16 ms.
  timeBeginPeriod(1);
  ready_console();

  int count = 0, startup = 0;
  wchar_t **words = nullptr, **environment = nullptr;
  __wgetmainargs(&count, &words, &environment, 1, &startup);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(to_utf8(words[i]));
  return arguments;
}

void prepare_for_window() {
  // A shell that started this program would be attached too.
  if (DWORD attached[2]; GetConsoleProcessList(attached, 2) <= 1) {
    has_nowhere_to_print = !leads_to_file_or_pipe(stderr);
    for (const auto& [stream, id] : {std::pair{stdout, STD_OUTPUT_HANDLE}, {stderr, STD_ERROR_HANDLE}})
      if (!leads_to_file_or_pipe(stream) && std::freopen("NUL", "wb", stream))
        SetStdHandle(id, reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))));
    FreeConsole();
  }
  route_output_through_pipe();
}

void show_last_error(const std::string& text) {
  if (has_nowhere_to_print)
    MessageBoxW(nullptr, to_utf16(text).c_str(), L"raykiln", MB_ICONERROR | MB_SETFOREGROUND);
}

void exit_at_once(int status) {
  restore_console();
  // ExitProcess would run the drivers' clean-up, after killing the threads that hold their locks.
  TerminateProcess(GetCurrentProcess(), status);
  std::abort();
}

void set_environment_variable(const char* name, const std::string& value) {
  _wputenv_s(to_utf16(name).c_str(), to_utf16(value).c_str());
}

}  // namespace raykiln::platform
