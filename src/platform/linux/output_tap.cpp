#include "platform/output_tap.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <system_error>
#include <thread>

namespace raykiln::platform {
namespace {

class OutputTap {
 public:
  explicit OutputTap(std::function<void(std::string_view)> listen) : listen_(std::move(listen)) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    std::fflush(stdout);
    earlier_output_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    reader_ = std::jthread(&OutputTap::read_from, this, ends[0]);
  }

  ~OutputTap() {
    std::fflush(stdout);
    // That closes the pipe, which ends the reader.
    dup2(earlier_output_, STDOUT_FILENO);
    reader_.join();
    close(earlier_output_);
  }

 private:
  void read_from(int pipe) const {
    std::array<char, 1 << 16> block{};
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(pipe, block.data(), block.size()))) > 0;) {
      for (ssize_t sent = 0, step = 0; sent < count && step >= 0; sent += step)
        step = write(earlier_output_, &block[sent], count - sent);
      listen_({block.data(), size_t(count)});
    }
    close(pipe);
  }

  std::function<void(std::string_view)> listen_;
  int earlier_output_ = -1;
  std::jthread reader_;
};

}  // namespace

std::shared_ptr<void> tap_standard_output(std::function<void(std::string_view)> listen) {
  return std::make_shared<OutputTap>(std::move(listen));
}

}  // namespace raykiln::platform
