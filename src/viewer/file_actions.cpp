#include "viewer/file_actions.h"

#include <algorithm>

#include "io/image_writer.h"
#include "viewer/draw/developer.h"
#include "viewer/edit/render_arguments.h"

namespace raykiln::viewer {
namespace {

const Words image_extensions{".png", ".jpg", ".jpeg", ".exr", ".hdr", ".ppm"};

bool joins_a_scene(const Path& file) {
  return is_kernel_file(file) ||
         std::count(environment_extensions.begin(), environment_extensions.end(), lowercase_extension(file));
}

/// The scene's own file, or else the first that was opened.
Path main_file(Session& session) {
  const Path& stored = session.workspace.document().stored().file;
  const std::vector<Path>& inputs = session.workspace.opened_inputs();
  return absolute(!stored.empty() ? stored : inputs.empty() ? "scene" : inputs[0]);
}

/// Beside the scene and named after it, unless that is a texture or another of its files.
Path suggested_picture(Session& session) {
  const FileSet inputs = session.inputs();
  Path file = main_file(session).replace_extension(".png");
  while (inputs.contains(file)) file.replace_filename(file.stem().string() + "-render.png");
  return file;
}

void write_shown_picture(Session& session, const Path& file) {
  const LivePicture* live = session.engine.picture();
  if (!session.has_picture || !live || !live->shown().canvas) throw Error("there is no picture to save yet");
  if (session.image_writing.is_pending())
    session.notices.info("Wrote " + session.image_writing.take().string());
  const ShownPicture& shown = live->shown();
  const FilmSettings film =
      shown.mode == ViewMode::picture ? session.scene().film : FilmSettings{.tonemap = ToneMap::none};
  session.image_writing.start([file, film, picture = read_picture(shown, {ivec2(0), shown.size})] {
    write_image(file, picture, film);
    return file;
  });
}

}  // namespace

void unless_edits_are_lost(Session& session, std::function<void()> action) {
  if (session.workspace.document().has_unsaved_edits())
    session.after_unsaved_edits = std::move(action);
  else
    action();
}

void open_files(Session& session, const std::vector<Path>& files) {
  if (session.workspace.has_scene() && std::all_of(files.begin(), files.end(), joins_a_scene)) {
    for (const Path& file : files) session.workspace.add_file(file);
    return;
  }
  unless_edits_are_lost(session, [&session, files] { session.workspace.open(files); });
}

void ask_to_open(Session& session) {
  Words extensions{".toml"};
  for (const Words* more : {&model_extensions, &environment_extensions, &kernel_extensions})
    extensions.insert(extensions.end(), more->begin(), more->end());
  session.file_request = {"Open", extensions, false, main_file(session).parent_path(),
                          [&session](const Path& file) { open_files(session, {file}); }};
}

void ask_to_add(Session& session, const std::string& title, const Words& extensions) {
  session.file_request = {title, extensions, false, main_file(session).parent_path(),
                          [&session](const Path& file) { session.workspace.add_file(file); }};
}

namespace {

void save_scene_to(Session& session, const Path& file, const std::function<void()>& then) {
  session.workspace.save(file);
  session.preferences.add_recent(file);
  session.notices.info("Saved " + file.string());
  if (then) then();
}

}  // namespace

void save_scene(Session& session, const std::function<void()>& then) {
  const Path file = session.workspace.document().stored().file;
  if (file.empty())
    ask_to_save_scene(session, then);
  else
    save_scene_to(session, file, then);
}

void ask_to_save_scene(Session& session, const std::function<void()>& then) {
  session.file_request = {"Save the scene",
                          {".toml"},
                          true,
                          main_file(session).replace_extension(".toml"),
                          [&session, then](const Path& file) { save_scene_to(session, file, then); }};
}

void ask_to_save_image(Session& session) {
  session.file_request = {"Save the image", image_extensions, true, suggested_picture(session),
                          [&session](const Path& file) { write_shown_picture(session, file); }};
}

void save_numbered_shot(Session& session) {
  if (session.image_writing.is_pending())
    session.notices.info("Wrote " + session.image_writing.take().string());
  Path file;
  for (int number = 1; file.empty() || exists(file); ++number) file = fmt::format("shot-{:04}.png", number);
  write_shown_picture(session, absolute(file));
}

void ask_to_render(Session& session) {
  const RenderSettings& render = session.scene().render;
  session.file_request = {
      fmt::format("Render {} × {} with {} samples", render.size.x, render.size.y, render.spp),
      image_extensions, true, suggested_picture(session),
      [&session](const Path& file) { session.engine.start_final_render(session.scene(), file); }};
}

void ask_to_trust(Session& session) {
  const Path& scene_file = session.scene().kernel.scene_without_consent;
  session.trust_question = scene_file.empty() ? main_file(session) : scene_file;
}

std::string render_command_line(Session& session) {
  session.workspace.describe_time();
  std::optional<Words> words = render_arguments(session.workspace.document(), session.workspace.trust());
  if (!words) throw Error("options cannot say these edits; save the scene, and copy the command line then");
  words->insert(words->begin(), {"raykiln", "render"});
  if (const std::string& device = session.engine.devices().choice(); device != "auto")
    words->insert(words->end(), {"--device", device});
  words->insert(words->end(), {"-o", suggested_picture(session).string()});
  return shell_line(*words);
}

}  // namespace raykiln::viewer
