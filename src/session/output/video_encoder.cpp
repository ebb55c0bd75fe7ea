#include "session/output/video_encoder.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#include <cstring>
#include <span>
#include <utility>

#include "core/child_process.h"
#include "core/error.h"
#include "core/text.h"
#include "scene/value.h"

namespace raykiln {
namespace {

pid_t start_ffmpeg(const Path& file, Words words, int input, int messages) {
  if (!start_child) throw Error("cannot write {}: only the raykiln program writes videos", file.string());
  words.insert(words.begin(), "ffmpeg");
  pid_t child = 0;
  const int failure = start_child(std::move(words), input, messages, child);
  if (failure != 0)
    throw Error(
        "cannot write {}: a video needs the program ffmpeg, which {}. Install it, as with `sudo apt install "
        "ffmpeg`, or write frames, as in -o frame-####.png",
        file.string(),
        failure == ENOENT ? "is not on the PATH"
                          : fmt::format("does not start ({})", std::strerror(failure)));
  return child;
}

bool ends_well(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) return false;
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

Words encoding_options(const std::string& extension, ivec2 size, bool has_alpha) {
  if (extension == ".gif")
    return {"-vf", "split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse", "-f", "gif"};
  // Players take only even sides, and would otherwise guess the colours' matrix from the size.
  Words words{"-vf",
              fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,scale=out_color_"
                          "matrix=bt709:flags=accurate_rnd",
                          size.x % 2, size.y % 2),
              "-pix_fmt",
              has_alpha ? "yuva420p" : "yuv420p",
              "-colorspace",
              "bt709",
              "-color_primaries",
              "bt709",
              "-color_trc",
              "iec61966-2-1",
              "-color_range",
              "tv"};
  const Words own = extension == ".mp4"
                        ? Words{"-crf", "16", "-q:v", "2", "-movflags", "+faststart", "-f", "mp4"}
                        : Words{"-crf", "20", "-b:v", "0", "-f", "webm"};
  words.insert(words.end(), own.begin(), own.end());
  return words;
}

}  // namespace

bool is_video_file(const Path& file) {
  const std::string extension = lowercase_extension(file);
  return extension == ".mp4" || extension == ".webm" || extension == ".gif";
}

bool video_keeps_alpha(const Path& file) { return lowercase_extension(file) == ".webm"; }

void check_video_writable(const Path& file) {
  check_writable(file);
  if (!ends_well(start_ffmpeg(file, {"-version"}, -1, -1)))
    throw Error("cannot write {}: `ffmpeg -version` fails", file.string());
}

VideoEncoder::VideoEncoder(const Path& file, ivec2 size, double fps, bool has_alpha)
    : file_(file), draft_(file) {
  Words words{"-v",
              "error",
              "-y",
              "-f",
              "rawvideo",
              "-pix_fmt",
              "rgba",
              "-s",
              fmt::format("{}x{}", size.x, size.y),
              "-framerate",
              fmt::format("{}", fps),
              "-i",
              "-"};
  std::ranges::move(encoding_options(lowercase_extension(file), size, has_alpha), std::back_inserter(words));
  words.push_back("file:" + draft_.draft().string());
  // Unlike a pipe, a socket can be written to without a signal when its reader has gone.
  int ends[2];
  if (!messages_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
  input_ = ends[0];
  try {
    child_ = start_ffmpeg(file, words, ends[1], fileno(messages_.get()));
  } catch (const Error&) {
    for (const int end : ends) close(end);
    throw;
  }
  close(ends[1]);
}

VideoEncoder::~VideoEncoder() {
  if (child_ == 0) return;
  close(input_);
  kill(child_, SIGKILL);
  ends_well(child_);
}

void VideoEncoder::add(const ByteImage& frame) {
  for (auto bytes = std::as_bytes(std::span(frame.pixels)); !bytes.empty();) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      await_ffmpeg();
      throw Error("cannot write {}: ffmpeg stopped early", file_.string());
    }
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
}

void VideoEncoder::await_ffmpeg() {
  close(std::exchange(input_, -1));
  if (ends_well(std::exchange(child_, 0))) return;
  std::string words(400, '\0');
  words.resize(std::max<ssize_t>(pread(fileno(messages_.get()), words.data(), words.size(), 0), 0));
  throw Error("cannot write {}: ffmpeg failed: {}", file_.string(), trim(words.substr(0, words.find('\n'))));
}

void VideoEncoder::finish(const Path& name) {
  await_ffmpeg();
  if (name == file_) return draft_.publish();
  write_file_atomically(name, read_file(draft_.draft()));
}

}  // namespace raykiln
