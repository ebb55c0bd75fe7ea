#include "viewer/printed_lines.h"

#include <fcntl.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "core/error.h"
#include "core/log.h"

namespace raykiln::viewer {
namespace {

constexpr size_t max_kept_lines = 200, max_line_letters = 300;

}  // namespace

PrintedLines::PrintedLines(Wake wake) : wake_(std::move(wake)) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error("cannot show what the kernel prints: {}", std::strerror(errno));
  std::fflush(stdout);
  earlier_output_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(ends[1], STDOUT_FILENO);
  close(ends[1]);
  reader_ = std::jthread(&PrintedLines::read_from, this, ends[0]);
}

PrintedLines::~PrintedLines() {
  std::fflush(stdout);
  // That closes the pipe, which ends the reader.
  dup2(earlier_output_, STDOUT_FILENO);
  reader_.join();
  close(earlier_output_);
}

void PrintedLines::read_from(int pipe) {
  std::array<char, 1 << 16> block{};
  for (ssize_t count = 0;
       (count = read(pipe, block.data(), block.size())) > 0 || (count < 0 && errno == EINTR);) {
    for (ssize_t sent = 0, step = 0; sent < count && step >= 0; sent += step)
      step = write(earlier_output_, &block[sent], count - sent);
    const std::lock_guard lock(mutex_);
    for (ssize_t i = 0; i < count; ++i)
      if (block[i] == '\n')
        lines_.emplace_back();
      else if (lines_.back().size() < max_line_letters)
        lines_.back() += block[i];
    if (lines_.size() > max_kept_lines) lines_.erase(lines_.begin(), lines_.end() - max_kept_lines);
    if (!std::exchange(has_new_lines_, true)) wake_();
  }
  close(pipe);
}

std::vector<std::string> PrintedLines::lines() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> lines;
  for (const std::string& line : lines_)
    if (!line.empty()) lines.push_back(log::printable(line));
  return lines;
}

bool PrintedLines::poll() {
  // CUDA prints through the C library, which holds lines back from a pipe.
  std::fflush(stdout);
  const std::lock_guard lock(mutex_);
  return std::exchange(has_new_lines_, false);
}

void PrintedLines::clear() {
  const std::lock_guard lock(mutex_);
  lines_ = {""};
}

}  // namespace raykiln::viewer
