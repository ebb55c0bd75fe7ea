#include "platform/system.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdlib>

namespace raykiln::platform {
namespace {

Path xdg_folder(const char* variable, const char* below_home) {
  const Path named = environment_variable(variable);
  return !named.empty() || home_folder().empty() ? named : home_folder() / below_home;
}

}  // namespace

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

Path home_folder() { return environment_variable("HOME"); }
Path user_config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
Path user_cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }
const char* temporary_folder_variable() { return "TMPDIR"; }
Path font_folder(const Path&) { return "/usr/share/fonts/opentype/inter"; }
std::vector<Path> drives() { return {}; }
std::string_view reserved_name_letters() { return "/"; }

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

int process_id() { return getpid(); }

uint64_t physical_memory_bytes() { return uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

void lower_priority_of_new_threads() {
  constexpr int niceness = 10;
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
}

void trim_heaps() { malloc_trim(0); }

std::shared_ptr<void> use_utf8_locale() {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return {uselocale(utf8), uselocale};
}

std::optional<std::string> quote_for_shell(const std::string& word) {
  const auto is_safe = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("-_./=:,+").find(char(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

}  // namespace raykiln::platform
