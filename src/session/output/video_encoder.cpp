#include "session/output/video_encoder.h"

#include <span>

#include "core/child_process.h"
#include "core/error.h"
#include "core/text.h"
#include "platform/drivers.h"
#include "scene/value.h"

namespace raykiln {
namespace {

std::unique_ptr<platform::ChildProcess> start_ffmpeg(const Path& file, Words words) {
  if (!start_child) throw Error("cannot write {}: only the raykiln program writes videos", file.string());
  words.insert(words.begin(), "ffmpeg");
  std::error_code failure;
  if (auto child = start_child(words, failure)) return child;
  throw Error(
      "cannot write {}: a video needs the program ffmpeg, which {}. Install it, as with `{}`, or write "
      "frames, "
      "as in -o frame-####.png",
      file.string(),
      failure == std::errc::no_such_file_or_directory ? "is not on the PATH"
                                                      : fmt::format("does not start ({})", failure.message()),
      platform::ffmpeg_install_command());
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
  if (!start_ffmpeg(file, {"-version"})->finish())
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
  ffmpeg_ = start_ffmpeg(file, words);
}

void VideoEncoder::add(const ByteImage& frame) {
  if (ffmpeg_->send(std::as_bytes(std::span(frame.pixels)))) return;
  await_ffmpeg();
  throw Error("cannot write {}: ffmpeg stopped early", file_.string());
}

void VideoEncoder::await_ffmpeg() {
  if (ffmpeg_->finish()) return;
  const std::string words = ffmpeg_->messages();
  throw Error("cannot write {}: ffmpeg failed: {}", file_.string(), trim(words.substr(0, words.find('\n'))));
}

void VideoEncoder::finish(const Path& name) {
  await_ffmpeg();
  if (name == file_) return draft_.publish();
  write_file_atomically(name, read_file(draft_.draft()));
}

}  // namespace raykiln
