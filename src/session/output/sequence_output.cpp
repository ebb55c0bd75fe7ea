#include "session/output/sequence_output.h"

#include "core/log.h"
#include "io/display_encoding.h"

namespace raykiln {
namespace {

std::vector<std::vector<Path>> without_videos(std::vector<std::vector<Path>> files) {
  for (std::vector<Path>& own : files) std::erase_if(own, is_video_file);
  return files;
}

}  // namespace

SequenceOutput::SequenceOutput(std::vector<std::vector<Path>> files, const FileSet& inputs, double fps)
    : files_(std::move(files)), pictures_(without_videos(files_), inputs), inputs_(inputs), fps_(fps) {
  for (size_t job = 0; job < files_.size(); ++job)
    for (const Path& file : std::set(files_[job].begin(), files_[job].end()))
      if (is_video_file(file)) videos_[file].jobs.push_back(job);
}

SequenceOutput::~SequenceOutput() {
  for (auto& [file, video] : videos_) {
    if (!video.encoder) continue;
    try {
      Path name = file;
      while (name == file || inputs_.contains(name))
        name.replace_extension(".partial" + file.extension().string());
      video.encoder->finish(name);
      log::info("wrote {}: incomplete, {} of {} frames", name.string(), video.added, video.jobs.size());
    } catch (const Error& failure) {
      log::error(failure);
    }
  }
}

void SequenceOutput::add_frame(const Path& file, size_t job, const RenderResult& result) {
  FilmSettings film = film_of(result);
  film.transparent &= video_keeps_alpha(file);
  ByteImage frame = encode_for_display(result.colors, film);

  const std::lock_guard lock(mutex_);
  Video& video = videos_.at(file);
  video.waiting[job] = std::move(frame);
  try {
    for (; video.added < video.jobs.size() && video.waiting.contains(video.jobs[video.added]);
         ++video.added) {
      if (!video.encoder) video.encoder.emplace(file, result.colors.size, fps_, film.transparent);
      video.encoder->add(video.waiting.extract(video.jobs[video.added]).mapped());
    }
    if (video.added < video.jobs.size()) return;
    video.encoder->finish(file);
  } catch (const Error&) {
    video.encoder.reset();
    throw;
  }
  video.encoder.reset();
  log::info("wrote {}: {} frames", file.string(), video.added);
}

void SequenceOutput::write(size_t job, RenderResult result) {
  // The frame's pictures are written even if a video fails.
  std::exception_ptr failure;
  try {
    for (const Path& file : std::set(files_.at(job).begin(), files_.at(job).end()))
      if (is_video_file(file) && result.is_complete) add_frame(file, job, result);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  pictures_.write(job, std::move(result));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace raykiln
