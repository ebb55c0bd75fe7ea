#include "app/stats_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/error.h"
#include "platform/files.h"

namespace raykiln {
namespace {

/// Standard output or error, if the target is where that goes. Their names serve on Windows too.
std::FILE* standard_stream_at(const Path& target) {
  const auto id = platform::id_of(target);
  for (const auto& [stream, name] : {std::pair{stdout, "/dev/stdout"}, {stderr, "/dev/stderr"}})
    if (target == name || (id && id == platform::id_of(stream))) return stream;
  return nullptr;
}

bool is_stream(const Path& target) { return standard_stream_at(target) || platform::is_special_file(target); }

}  // namespace

void check_stats_file(const Path& target, const FileSet& inputs) {
  check_is_no_input(target, inputs);
  if (!is_stream(target)) check_writable(target);
}

void write_stats(const Path& target, std::string_view json, const FileSet& inputs) {
  check_is_no_input(target, inputs);
  if (!is_stream(target)) return write_file_atomically(target, json);
  // Opening it anew could lose what it holds.
  std::FILE* own = standard_stream_at(target);
  if (!own) return append_to_file(target, json);
  if (std::fwrite(json.data(), 1, json.size(), own) != json.size() || std::fflush(own) != 0)
    throw Error("cannot write {}: {}", target.string(), std::strerror(errno));
}

}  // namespace raykiln
