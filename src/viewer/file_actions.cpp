#include "viewer/file_actions.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "io/image_writer.h"
#include "viewer/draw/display_transform.h"
#include "viewer/edit/render_arguments.h"

namespace raykiln::viewer {
namespace {

const Words image_extensions{".png", ".jpg", ".jpeg", ".exr", ".hdr", ".ppm"};

bool joins_a_scene(const Path& file) {
  return is_kernel_file(file) ||
         std::count(environment_extensions.begin(), environment_extensions.end(), lowercase_extension(file));
}

/// The scene's own file, or else the first that was opened.
Path main_file(App& app) {
  const Path& stored = app.workspace.document().stored().file;
  const std::vector<Path>& inputs = app.workspace.opened_inputs();
  return absolute(!stored.empty() ? stored : inputs.empty() ? "scene" : inputs[0]);
}

/// Beside the scene and named after it, unless that is a texture or another of its files.
Path suggested_image(App& app) {
  const FileSet inputs = app.inputs();
  Path file = main_file(app).replace_extension(".png");
  while (inputs.contains(file)) file.replace_filename(file.stem().string() + "-render.png");
  return file;
}

void write_shown_image(App& app, const Path& file) {
  if (!app.has_image || !app.display.image()) throw Error("there is no picture to save yet");
  if (app.image_writing.is_pending()) app.notices.info("Wrote " + app.image_writing.take().string());
  const ShownImage& shown = *app.display.image();
  const FilmSettings film =
      shown.mode == ViewMode::color ? app.scene().film : FilmSettings{.tonemap = ToneMap::none};
  app.image_writing.start([file, film, image = read_image(shown, {ivec2(0), shown.size})] {
    write_image(file, image, film);
    return file;
  });
}

void start_final_render(App& app, const Path& file) {
  RenderRequest request = app.preferences.final_render.request_for(file, app.scene().kernel);
  request.inputs = app.workspace.files();
  app.final_render = std::make_unique<FinalRender>(
      app.session, app.interactive.usable_device().id(), request, app.workspace.shown_description(),
      app.workspace.copy_files(), app.workspace.trust(), display::Window::wake);
}

}  // namespace

void unless_edits_are_lost(App& app, std::function<void()> action) {
  if (app.workspace.document().has_unsaved_edits())
    app.after_unsaved_edits = std::move(action);
  else
    action();
}

void open_files(App& app, const std::vector<Path>& files) {
  if (app.workspace.has_scene() && std::all_of(files.begin(), files.end(), joins_a_scene)) {
    for (const Path& file : files) app.workspace.add_file(file);
    return;
  }
  unless_edits_are_lost(app, [&app, files] { app.workspace.open(files); });
}

void ask_to_open(App& app) {
  Words extensions{".toml"};
  for (const Words* more : {&model_extensions, &environment_extensions, &kernel_extensions})
    extensions.insert(extensions.end(), more->begin(), more->end());
  app.file_request = {"Open", extensions, false, main_file(app).parent_path(),
                      [&app](const Path& file) { open_files(app, {file}); }};
}

void ask_to_add(App& app, const std::string& title, const Words& extensions) {
  app.file_request = {title, extensions, false, main_file(app).parent_path(),
                      [&app](const Path& file) { app.workspace.add_file(file); }};
}

namespace {

void save_scene_to(App& app, const Path& file, const std::function<void()>& then) {
  app.workspace.save(file);
  app.preferences.add_recent(file);
  app.notices.info("Saved " + file.string());
  if (then) then();
}

}  // namespace

void save_scene(App& app, const std::function<void()>& then) {
  const Path file = app.workspace.document().stored().file;
  if (file.empty())
    ask_to_save_scene(app, then);
  else
    save_scene_to(app, file, then);
}

void ask_to_save_scene(App& app, const std::function<void()>& then) {
  app.file_request = {"Save the scene",
                      {".toml"},
                      true,
                      main_file(app).replace_extension(".toml"),
                      [&app, then](const Path& file) { save_scene_to(app, file, then); }};
}

void ask_to_save_image(App& app) {
  app.file_request = {"Save the image", image_extensions, true, suggested_image(app),
                      [&app](const Path& file) { write_shown_image(app, file); }};
}

void save_numbered_shot(App& app) {
  if (app.image_writing.is_pending()) app.notices.info("Wrote " + app.image_writing.take().string());
  Path file;
  for (int number = 1; file.empty() || exists(file); ++number) file = fmt::format("shot-{:04}.png", number);
  write_shown_image(app, absolute(file));
}

void ask_to_render(App& app) {
  const RenderSettings& render = app.scene().render;
  app.file_request = {fmt::format("Render {} × {} with {} samples", render.size.x, render.size.y, render.spp),
                      image_extensions,
                      true,
                      suggested_image(app),
                      [&app](const Path& file) { start_final_render(app, file); },
                      true};
}

void take_final_render(App& app) {
  if (!app.final_render || !app.final_render->is_done()) return;
  const auto render = std::move(app.final_render);
  app.attempt([&] {
    app.notices.info(render->finish()
                         ? fmt::format("Wrote {} in {:.1f} s", render->file().string(), render->seconds())
                         : "The render was cancelled");
  });
}

void ask_to_trust(App& app) {
  const Path& scene_file = app.scene().kernel.scene_without_consent;
  app.trust_question = scene_file.empty() ? main_file(app) : scene_file;
}

std::string render_command_line(App& app) {
  app.workspace.describe_time();
  std::optional<Words> words = render_arguments(app.workspace.document(), app.workspace.trust());
  if (!words) throw Error("options cannot say these edits; save the scene, and copy the command line then");
  words->insert(words->begin(), {"raykiln", "render"});
  if (const std::string& device = app.interactive.devices().choice(); device != "auto")
    words->insert(words->end(), {"--device", device});
  const FinalRenderOptions& options = app.preferences.final_render;
  Path file = suggested_image(app);
  if (options.has_aovs) file.replace_extension(".exr");
  const RenderRequest request = options.request_for(file, app.scene().kernel);
  if (request.denoiser) words->emplace_back("--denoise");
  if (!request.aovs.empty())
    words->insert(words->end(), {"--aov", fmt::format("{}", fmt::join(aov_names, ","))});
  if (request.checkpoint) words->insert(words->end(), {"--checkpoint", request.checkpoint->string()});
  words->insert(words->end(), {"-o", file.string()});
  return shell_line(*words);
}

}  // namespace raykiln::viewer
