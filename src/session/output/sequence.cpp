#include "session/output/sequence.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <set>

#include "core/error.h"
#include "platform/system.h"
#include "session/output/video_encoder.h"

namespace raykiln {
namespace {

constexpr std::string_view camera_token = "{camera}";

/// A model's author chose the name, and it must not lead to another folder.
std::string as_file_name(std::string name) {
  for (const char reserved : platform::reserved_name_letters()) std::ranges::replace(name, reserved, '_');
  if (name.starts_with('.')) name[0] = '_';
  return name;
}

}  // namespace

std::vector<Frame> plan_frames(const SequenceSettings& settings, Part part) {
  std::vector<Frame> planned;
  if (settings.steps_through_views()) {
    for (size_t view = part.index - 1; view < settings.cameras.size(); view += part.count)
      planned.push_back({std::nullopt, view});
    return planned;
  }
  const FrameRange frames = settings.frames.value_or(FrameRange{});
  for (size_t camera = 0; camera < std::max<size_t>(settings.cameras.size(), 1); ++camera)
    for (int number = frames.first + part.index - 1; number <= frames.last; number += part.count)
      planned.push_back({settings.frames ? std::optional(number) : std::nullopt,
                         settings.cameras.empty() ? std::nullopt : std::optional(camera)});
  return planned;
}

void check_name_pattern(const Path& pattern, const SequenceSettings& settings, std::string_view option) {
  const std::string text = pattern.string();
  const bool has_number = pattern.filename().native().find('#') != std::string::npos;
  if (is_video_file(pattern) && option == "-o") {
    if (!settings.has_steps())
      throw UsageError("-o {}: a video needs --spin, --turntable, --frames or --views", text);
    if (has_number) throw UsageError("-o {}: a video holds all frames, so its name takes no #", text);
    if (settings.steps_through_views()) return;
  } else if (settings.frames && settings.frames->count() > 1 && !has_number)
    throw UsageError("{} {}: the name needs #### for the frame's number", option, text);
  if (settings.cameras.size() > 1 && text.find(camera_token) == std::string::npos &&
      (settings.frames || !has_number))
    throw UsageError("{} {}: the name needs {}{} for the camera's name", option, text,
                     settings.steps_through_views() ? "#### for the view's number, or " : "", camera_token);
}

std::vector<std::string> camera_file_names(const std::vector<std::string>& cameras) {
  std::vector<std::string> names(cameras.size());
  std::set<std::string> taken;
  for (size_t i = 0; i < cameras.size(); ++i)
    if (as_file_name(cameras[i]) == cameras[i] && taken.insert(cameras[i]).second) names[i] = cameras[i];
  for (size_t i = 0; i < cameras.size(); ++i) {
    if (!names[i].empty()) continue;
    const std::string stem = names[i] = as_file_name(cameras[i]);
    for (int count = 2; !taken.insert(names[i]).second; ++count) names[i] = fmt::format("{}_{}", stem, count);
  }
  return names;
}

Path frame_file_name(const Path& pattern, const SequenceSettings& settings, const Frame& frame) {
  std::string name;
  for (std::string_view rest = pattern.native(); !rest.empty();) {
    size_t used = 1;
    if (rest[0] == '#' && rest.find('/') == std::string_view::npos && (frame.number || frame.camera)) {
      used = std::min(rest.find_first_not_of('#'), rest.size());
      name += fmt::format("{:0{}}", frame.number ? *frame.number : int(*frame.camera), used);
    } else if (frame.camera && rest.starts_with(camera_token)) {
      used = camera_token.size();
      name += settings.cameras[*frame.camera];
    } else {
      name += rest[0];
    }
    rest.remove_prefix(used);
  }
  return name;
}

void pose_frame(Scene& scene, const SequenceSettings& settings, const Frame& frame) {
  if (!frame.number || !settings.frames) return;
  set_time(scene, *frame.number / settings.fps);
  if (settings.turn == Turn::none) return;
  const double turns = double(*frame.number - settings.frames->first) / settings.frames->count();
  if (settings.turn == Turn::models) return spin_objects(scene, 360 * turns);
  const glm::dmat3 turn(rotate(dmat4(1), glm::radians(360 * turns), dvec3(0, 1, 0)));
  Camera& camera = scene.camera;
  camera.position = camera.target + turn * (camera.position - camera.target);
  camera.up = turn * camera.up;
}

}  // namespace raykiln
