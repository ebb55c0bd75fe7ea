#include "platform/child_process.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "platform/files.h"

namespace raykiln::platform {
namespace {

/// Returns 0 or an errno.
int spawn(std::vector<std::string> words, int input, int output, pid_t& child) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&files, stream == STDIN_FILENO ? input : output, stream);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int failure = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return failure;
}

class SpawnedProcess final : public ChildProcess {
 public:
  SpawnedProcess(pid_t id, int input, Stream output) : id_(id), input_(input), output_(std::move(output)) {}
  ~SpawnedProcess() override {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    finish();
  }

  bool send(std::span<const std::byte> bytes) override {
    while (!bytes.empty()) {
      const ssize_t sent = TEMP_FAILURE_RETRY(::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
      if (sent < 0) return false;
      bytes = bytes.subspan(sent);
    }
    return true;
  }

  bool finish() override {
    if (id_ == 0) return false;
    close(std::exchange(input_, -1));
    const pid_t id = std::exchange(id_, 0);
    int status = 0;
    return TEMP_FAILURE_RETRY(waitpid(id, &status, 0)) == id && WIFEXITED(status) && WEXITSTATUS(status) == 0;
  }

  std::string messages() const override {
    std::string text(400, '\0');
    text.resize(std::max<ssize_t>(pread(fileno(output_.get()), text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  pid_t id_;
  int input_;
  Stream output_;
};

}  // namespace

std::unique_ptr<ChildProcess> start_process(const std::vector<std::string>& words, std::error_code& failure) {
  Stream output(std::tmpfile());
  // Unlike a pipe, a socket can be written to without a signal when its reader has gone.
  int ends[2];
  if (!output || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    failure = {errno, std::generic_category()};
    return nullptr;
  }
  pid_t id = 0;
  failure = {spawn(words, ends[1], fileno(output.get()), id), std::generic_category()};
  close(ends[1]);
  if (!failure) return std::make_unique<SpawnedProcess>(id, ends[0], std::move(output));
  close(ends[0]);
  return nullptr;
}

}  // namespace raykiln::platform
