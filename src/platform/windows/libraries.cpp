#include "platform/libraries.h"

#include "platform/windows/win32.h"

namespace raykiln::platform {
namespace {

thread_local DWORD last_library_failure = 0;

HMODULE load_from(const Path& file) {
  std::string name = absolute(file).lexically_normal();
  std::ranges::replace(name, '/', '\\');
  return LoadLibraryExW(to_utf16(name).c_str(), nullptr,
                        LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

}  // namespace

void* open_library(const Path& file) {
  HMODULE library = file.has_parent_path() ? load_from(file)
                                           : LoadLibraryExW(to_utf16(file.native()).c_str(), nullptr,
                                                            LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  last_library_failure = GetLastError();
  if (!library && !file.has_parent_path())
    for (const Path& folder : program_folders())
      if ((library = load_from(folder / file))) break;
  return library;
}

std::string library_failure() { return error_from(last_library_failure).message(); }

void* find_loaded_library(const char* name) {
  HMODULE library = nullptr;
  GetModuleHandleExW(0, to_utf16(name).c_str(), &library);
  return library;
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

Path binary_holding(void* code) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     static_cast<const wchar_t*>(code), &module);
  return to_utf8(
      queried_text([&](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(module, buffer, size); }));
}

}  // namespace raykiln::platform
