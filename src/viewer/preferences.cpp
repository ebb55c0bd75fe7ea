#include "viewer/preferences.h"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace raykiln::viewer {
namespace {

constexpr size_t max_recent_files = 10;

template <class T>
void read_within(std::istream& line, T& field, T least, T greatest) {
  if (T value{}; line >> value && value >= least && value <= greatest) field = value;
}

}  // namespace

void Preferences::add_recent(const Path& file) {
  const Path whole = absolute(file).lexically_normal();
  std::erase(recent_files, whole);
  recent_files.insert(recent_files.begin(), whole);
  recent_files.resize(std::min(recent_files.size(), max_recent_files));
}

Preferences read_preferences(const Path& file) {
  Preferences read;
  if (std::error_code missing; !is_regular_file(file, missing)) return read;
  std::istringstream text(read_file(file));
  for (std::string words; std::getline(text, words);) {
    std::istringstream line(words);
    std::string key;
    line >> key;
    if (key == "window_width") read_within(line, read.window_size.x, 320, 16384);
    if (key == "window_height") read_within(line, read.window_size.y, 240, 16384);
    if (key == "interface_scale") read_within(line, read.interface_scale, 0.5f, 4.f);
    if (key == "sidebar_width") read_within(line, read.sidebar_width, 200.f, 2000.f);
    if (key == "outliner_share") read_within(line, read.outliner_share, 0.05f, 0.95f);
    if (key == "sidebar") read_within(line, read.shows_sidebar, false, true);
    if (key == "frame") read_within(line, read.shows_frame, false, true);
    if (key == "denoise") read_within(line, read.denoises, false, true);
    if (key == "render_aovs") read_within(line, read.final_render.has_aovs, false, true);
    if (key == "render_checkpoint") read_within(line, read.final_render.keeps_checkpoint, false, true);
    if (key == "render_frames") read_within(line, read.final_render.turn_frames, 2, 9999);
    if (key == "render_fps") read_within(line, read.final_render.fps, 1, 240);
    if (Path recent; key == "recent" && line >> recent) read.recent_files.push_back(recent);
  }
  return read;
}

void write_preferences(const Preferences& preferences, const Path& file) {
  std::ostringstream text;
  text << fmt::format(
      "window_width {}\nwindow_height {}\ninterface_scale {}\nsidebar_width {}\noutliner_share {}\n"
      "sidebar {:d}\nframe {:d}\ndenoise {:d}\nrender_aovs {:d}\nrender_checkpoint "
      "{:d}\n",
      preferences.window_size.x, preferences.window_size.y, preferences.interface_scale,
      preferences.sidebar_width, preferences.outliner_share, preferences.shows_sidebar,
      preferences.shows_frame, preferences.denoises, preferences.final_render.has_aovs,
      preferences.final_render.keeps_checkpoint);
  text << fmt::format("render_frames {}\nrender_fps {}\n", preferences.final_render.turn_frames,
                      preferences.final_render.fps);
  for (const Path& recent : preferences.recent_files) text << "recent " << recent << '\n';
  create_directories(file.parent_path());
  write_file_atomically(file, text.str());
}

}  // namespace raykiln::viewer
