#pragma once

#include "session/film/parts.h"

namespace raykiln {

struct FrameRange {
  int first = 0, last = 0;

  int count() const { return last - first + 1; }
};

/// What turns once over the frames.
enum class Turn { none, camera, models };

struct SequenceSettings {
  std::optional<FrameRange> frames;
  double fps = 24;
  Turn turn = Turn::none;
  std::vector<std::string> cameras;  ///< As the user chose them, and then as `camera_file_names` gives them.
  std::string views;                 ///< As `--views` spells them. They become the cameras.

  /// Without frames, views take their place: in a video, among parts, and as what flow leads to.
  bool steps_through_views() const { return !views.empty() && !frames; }
  /// Whether there are frames or views, for a video to hold and for parts to share.
  bool has_steps() const { return frames || !views.empty(); }
};

/// One image of a sequence.
struct Frame {
  std::optional<int> number;
  std::optional<size_t> camera;  ///< An index into the settings' list.
};

/// Every frame from each camera in turn. A part has every Nth, which spreads slow stretches evenly.
std::vector<Frame> plan_frames(const SequenceSettings& settings, Part part = {});

/// Throws a UsageError, which begins with `option`, unless the name differs from frame to frame.
void check_name_pattern(const Path& pattern, const SequenceSettings& settings, std::string_view option);

/// A different name for each camera, fit for a file. Names that are fit already stay as they are.
std::vector<std::string> camera_file_names(const std::vector<std::string>& cameras);

/// `pattern` with each run of `#` in its last part as the frame, padded with zeros, and `{camera}` as the
/// camera's name.
/// Without frames, `#` is the camera's index in the list.
Path frame_file_name(const Path& pattern, const SequenceSettings& settings, const Frame& frame);

/// Sets the time, and turns the models, or the camera about the vertical through its target.
void pose_frame(Scene& scene, const SequenceSettings& settings, const Frame& frame);

}  // namespace raykiln
