#include "core/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// A new file beside `target`, removed again unless it is renamed to it.
class Draft {
 public:
  explicit Draft(const Path& target) : target_(target) {
    static std::atomic<int> serial = 0;
    std::error_code ignored;
    // Through a link, the file that it points to is replaced.
    resolved_ =
        std::filesystem::is_symlink(target, ignored) ? std::filesystem::weakly_canonical(target) : target;
    const auto status = std::filesystem::status(resolved_, ignored);
    if (exists(status) && !is_regular_file(status))
      throw Error("cannot write {}: it is not a regular file", target.string());
    path_ = resolved_.parent_path() / fmt::format(".raykiln-{}-{}.tmp", getpid(), serial++);
    file_.reset(std::fopen(path_.c_str(), "wb"));
    if (!file_) fail();
    if (exists(status)) permissions(path_, status.permissions(), ignored);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { std::remove(path_.c_str()); }

  void publish(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0 ||
        std::rename(path_.c_str(), resolved_.c_str()) != 0)
      fail();
  }

 private:
  [[noreturn]] void fail() const {
    throw Error("cannot write {}: {}", target_.string(), std::strerror(errno));
  }

  Path target_, resolved_, path_;
  File file_;
};

}  // namespace

std::string read_file(const Path& path) {
  std::error_code failure;
  const auto size = std::filesystem::file_size(path, failure);
  if (failure) throw Error("cannot read {}: {}", path.string(), failure.message());
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get())) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  return bytes;
}

void write_file_atomically(const Path& path, std::string_view bytes) { Draft(path).publish(bytes); }

void check_writable(const Path& path) { const Draft draft(path); }

std::string lowercase_extension(const Path& path) { return lowercase(path.extension().string()); }

}  // namespace raykiln
