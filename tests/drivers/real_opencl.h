#pragma once

#ifdef _WIN32
#include <windows.h>

#include <string>
#else
#include <dlfcn.h>
#endif

/// The system's own function, for one that takes its place.
static inline void* real_opencl_function(const char* name) {
#ifdef _WIN32
  static const HMODULE library = [] {
    wchar_t folder[MAX_PATH];
    GetSystemDirectoryW(folder, MAX_PATH);
    return LoadLibraryW((folder + std::wstring(L"\\OpenCL.dll")).c_str());
  }();
  return reinterpret_cast<void*>(GetProcAddress(library, name));
#else
  return dlsym(RTLD_NEXT, name);
#endif
}

#define REAL(function) reinterpret_cast<decltype(&(function))>(real_opencl_function(#function))
