#include "platform/libraries.h"

#include <dlfcn.h>
#include <link.h>

namespace raykiln::platform {

void* open_library(const Path& file) { return dlopen(file.c_str(), RTLD_LAZY); }

std::string library_failure() {
  const char* text = dlerror();
  return text ? text : "";
}

void* find_loaded_library(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_NOLOAD); }

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

Path binary_holding(void* code) {
  Dl_info symbol{};
  link_map* module = nullptr;
  dladdr1(code, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  return module && *module->l_name ? Path(module->l_name) : fs::read_symlink("/proc/self/exe");
}

}  // namespace raykiln::platform
