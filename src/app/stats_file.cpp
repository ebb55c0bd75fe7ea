#include "app/stats_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "core/error.h"

namespace raykiln {
namespace {

/// Standard output or error, if the target is where that goes. Opening it anew could lose what it holds.
std::FILE* own_stream(const Path& target) {
  struct stat wanted = {}, held = {};
  if (stat(target.c_str(), &wanted) != 0) return nullptr;
  const auto is_target = [&](std::FILE* stream) {
    return fstat(fileno(stream), &held) == 0 && held.st_dev == wanted.st_dev && held.st_ino == wanted.st_ino;
  };
  return is_target(stdout) ? stdout : is_target(stderr) ? stderr : nullptr;
}

bool is_stream(const Path& target) {
  std::error_code ignored;
  return own_stream(target) || is_other(target, ignored) ||
         real_folder_of(target) == real_folder_of("/dev/fd/0");
}

}  // namespace

void check_stats_file(const Path& target, const FileSet& inputs) {
  check_is_no_input(target, inputs);
  if (!is_stream(target)) check_writable(target);
}

void write_stats(const Path& target, std::string_view json, const FileSet& inputs) {
  check_is_no_input(target, inputs);
  if (!is_stream(target)) return write_file_atomically(target, json);
  std::FILE* own = own_stream(target);
  const bool is_written =
      own ? std::fwrite(json.data(), 1, json.size(), own) == json.size() && std::fflush(own) == 0
          : bool(std::ofstream(target, std::ios::app) << json << std::flush);
  if (!is_written) throw Error("cannot write {}: {}", target.string(), std::strerror(errno));
}

}  // namespace raykiln
