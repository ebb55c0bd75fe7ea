#include "platform/output_tap.h"

#include <array>
#include <mutex>
#include <thread>

#include "platform/windows/output_tap.h"
#include "platform/windows/win32.h"

namespace raykiln::platform {
namespace {

class OutputPipe {
 public:
  OutputPipe() {
    HANDLE reading = nullptr;
    if (!CreatePipe(&reading, &writing_, nullptr, 0)) throw std::system_error(failure_unless(false));
    std::thread(&OutputPipe::pass_on, this, reading, GetStdHandle(STD_OUTPUT_HANDLE)).detach();
    SetStdHandle(STD_OUTPUT_HANDLE, writing_);
  }

  void set_listener(std::function<void(std::string_view)> listen) {
    // A flush waits only until the pipe is read. Once a further zero has been read too, the rest was passed
    // on.
    FlushFileBuffers(writing_);
    DWORD written = 0;
    WriteFile(writing_, "", 1, &written, nullptr);
    FlushFileBuffers(writing_);
    const std::lock_guard lock(mutex_);
    listen_ = std::move(listen);
  }

 private:
  void pass_on(HANDLE pipe, HANDLE output) {
    std::array<char, 1 << 16> block{};
    for (DWORD count = 0, written = 0; ReadFile(pipe, block.data(), DWORD(block.size()), &count, nullptr);) {
      const std::lock_guard lock(mutex_);
      count = DWORD(std::remove(block.data(), block.data() + count, '\0') - block.data());
      if (count == 0) continue;
      WriteFile(output, block.data(), count, &written, nullptr);
      if (listen_)
        listen_({block.data(), size_t(std::remove(block.data(), block.data() + count, '\r') - block.data())});
    }
  }

  HANDLE writing_ = nullptr;
  std::mutex mutex_;
  std::function<void(std::string_view)> listen_;
};

OutputPipe& output_pipe() {
  static OutputPipe& only = *new OutputPipe;
  return only;
}

}  // namespace

void route_output_through_pipe() { output_pipe(); }

std::shared_ptr<void> tap_standard_output(std::function<void(std::string_view)> listen) {
  output_pipe().set_listener(std::move(listen));
  return {nullptr, [](void*) { output_pipe().set_listener({}); }};
}

}  // namespace raykiln::platform
