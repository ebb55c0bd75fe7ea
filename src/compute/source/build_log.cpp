#include "compute/source/build_log.h"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

namespace raykiln::compute {
namespace {

std::string true_place(std::string_view expanded_text, int expanded_line) {
  std::istringstream lines{std::string(expanded_text)};
  std::string file = "<kernel>", text;
  unsigned line = 1;
  for (int passed = 1; passed < expanded_line && std::getline(lines, text); ++passed) {
    ++line;
    if (text.starts_with("#line ")) std::istringstream(text.substr(6)) >> line >> std::quoted(file);
  }
  return fmt::format("{}:{}", file, line);
}

}  // namespace

std::string with_true_places(const std::string& log, std::string_view expanded_text) {
  constexpr std::string_view mark = "<kernel>:";
  std::string result;
  size_t done = 0;
  for (size_t found = 0; (found = log.find(mark, done)) != std::string::npos;) {
    const char* digits = log.c_str() + found + mark.size();
    char* end = nullptr;
    const long line = std::strtol(digits, &end, 10);
    result += log.substr(done, found - done);
    result += end == digits ? std::string(mark) : true_place(expanded_text, int(line));
    done = end - log.c_str();
  }
  return result + log.substr(done);
}

std::string without_driver_noise(const std::string& log) {
  std::istringstream lines(log);
  std::string result;
  for (std::string line; std::getline(lines, line);)
    if (line.find("is a kernel, so overriding noinline attribute") == std::string::npos)
      result += line + '\n';
  return result;
}

}  // namespace raykiln::compute
