#include "viewer/file_actions.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "core/resources.h"
#include "io/image_writer.h"
#include "scene/downsample.h"
#include "viewer/draw/display_transform.h"
#include "viewer/edit/render_arguments.h"

namespace raykiln::viewer {
namespace {

const Words image_extensions{".png", ".jpg", ".jpeg", ".exr", ".hdr", ".ppm"};

bool joins_a_scene(const Path& file) {
  return is_kernel_file(file) ||
         std::count(environment_extensions.begin(), environment_extensions.end(), lowercase_extension(file));
}

/// Beside the scene and named after it, unless that is a texture or another of its files.
Path suggested_image(App& app) {
  const FileSet inputs = app.inputs();
  Path file = main_file(app).replace_extension(".png");
  while (inputs.contains(file)) file.replace_filename(file.stem().string() + "-render.png");
  return file;
}

/// How the window shows its image, which may reach beyond the render's frame.
FilmSettings shown_film(const App& app, const ShownImage& shown) {
  if (shown.mode == ViewMode::memory) return {.exposure = app.view.memory_exposure, .tonemap = ToneMap::none};
  if (shown.mode != ViewMode::color) return {.tonemap = ToneMap::none};
  const ivec2 frame = app.scene().render.size;
  return covering(app.scene().film, double(frame.x) / frame.y, double(shown.size.x) / shown.size.y);
}

void write_shown_image(App& app, const Path& file) {
  if (!app.has_image || !app.display.image()) throw Error("there is no picture to save yet");
  if (app.image_writing.is_pending()) app.notices.info("Wrote " + app.image_writing.take().string());
  const ShownImage& shown = *app.display.image();
  const FilmSettings film = shown_film(app, shown);
  app.image_writing.start([file, film, image = read_image(shown, {ivec2(0), shown.size})] {
    write_image(file, image, film);
    return file;
  });
}

/// The switch is for views of the scene. A kernel that takes no camera makes something else.
bool denoises_render(const App& app) {
  return app.denoises() && (!app.interactive.custom() || app.interactive.custom()->uses_camera());
}

void start_final_render(App& app, const Path& file) {
  RenderRequest request = app.preferences.final_render.request_for(file, app.scene(), denoises_render(app));
  request.inputs = app.workspace.files();
  app.render_window.start(
      std::make_unique<FinalRender>(request, app.workspace.shown_description(), app.workspace.copy_files(),
                                    app.workspace.trust(), display::Window::wake),
      app.interactive.usable_device().id());
}

Path suggested_render(App& app, RenderKind kind) {
  const bool has_aovs = app.preferences.final_render.has_aovs && !app.scene().kernel.plain;
  const Path file = suggested_image(app);
  const bool has_frames = kind != RenderKind::still && kind != RenderKind::all_cameras;
  return file.parent_path() / (file.stem().string() + (kind == RenderKind::all_cameras ? "-{camera}" : "") +
                               (has_frames ? ".mp4"
                                : has_aovs ? ".exr"
                                           : ".png"));
}

/// The suggested one comes first.
Words extensions_beginning_with(const Path& suggested) {
  Words extensions = image_extensions;
  if (is_video_file(suggested)) extensions.insert(extensions.end(), {".webm", ".gif"});
  extensions.insert(extensions.begin(), suggested.extension().string());
  return extensions;
}

}  // namespace

Path main_file(App& app) {
  const Path& stored = app.workspace.document().stored().file;
  const std::vector<Path>& inputs = app.workspace.opened_inputs();
  return absolute(!stored.empty() ? stored : inputs.empty() ? "scene" : inputs[0]);
}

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
  unless_edits_are_lost(app, [&app, files] {
    save_recent_thumbnail(app);
    app.workspace.open(files);
  });
}

void ask_to_open(App& app) {
  Words extensions{".toml"};
  for (const Words* more : {&model_extensions, &environment_extensions, &kernel_extensions})
    extensions.insert(extensions.end(), more->begin(), more->end());
  app.file_request = {"Open", extensions, false, main_file(app).parent_path(),
                      [&app](const Path& file) { open_files(app, {file}); }};
}

void ask_for_file(App& app, const std::string& title, const Words& extensions,
                  std::function<void(const Path&)> then, bool takes_folder) {
  const auto remember = [&app, then = std::move(then)](const Path& file) {
    app.last_asset_folder = file.parent_path();
    then(file);
  };
  app.file_request = {
      title,    extensions,
      false,    app.last_asset_folder.empty() ? main_file(app).parent_path() : app.last_asset_folder,
      remember, takes_folder};
}

void ask_to_add(App& app, const std::string& title, const Words& extensions) {
  ask_for_file(app, title, extensions, [&app](const Path& file) { app.workspace.add_file(file); });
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

void render_still(App& app) { start_final_render(app, {}); }

void ask_to_render(App& app) {
  const RenderSettings& render = app.scene().render;
  const Path file = suggested_render(app, app.preferences.final_render.kind);
  app.file_request = {fmt::format("Render {} × {} with {} samples", render.size.x, render.size.y, render.spp),
                      extensions_beginning_with(file), true, file,
                      [&app](const Path& chosen) { start_final_render(app, chosen); }};
}

void ask_to_save_render(App& app) {
  const std::shared_ptr<const RenderedImage> image = app.render_window.image();
  if (!image || !image->is_final) throw Error("the render is not finished; stop it to save it as it is");
  const Path file = suggested_image(app).replace_extension(image->result.aovs.empty() ? ".png" : ".exr");
  app.file_request = {"Save the render", extensions_beginning_with(file), true, file,
                      [&app, image](const Path& chosen) {
                        if (app.image_writing.is_pending())
                          app.notices.info("Wrote " + app.image_writing.take().string());
                        app.image_writing.start([chosen, image] {
                          // The user has chosen to keep it as it is, under this name.
                          RenderResult result = image->result;
                          result.is_complete = true;
                          FileOutput({{chosen}}).write(0, std::move(result));
                          return chosen;
                        });
                      }};
}

void save_recent_thumbnail(App& app) {
  const ShownImage* shown = app.display.image();
  const std::vector<Path>& recent = app.preferences.recent_files;
  if (!app.has_image || !shown || shown->mode != ViewMode::color || recent.empty()) return;
  const Path file = recent_thumbnail_file(recent[0]);
  try {
    create_directories(file.parent_path());
    write_image(file, downsampled(read_image(*shown, {ivec2(0), shown->size}), 320), shown_film(app, *shown));
    for (const auto& entry : fs::directory_iterator(file.parent_path()))
      if (entry.path().extension() == ".jpg" &&
          std::ranges::count(recent, entry.path(), recent_thumbnail_file) == 0)
        remove(entry.path());
  } catch (const std::exception& error) {
    log::warning("the start screen will have no picture of this scene: {}", error.what());
  }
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
  const Path file = suggested_render(app, options.kind);
  const RenderRequest request = options.request_for(file, app.scene(), denoises_render(app));
  if (request.denoiser && !app.scene().render.denoise) words->emplace_back("--denoise");
  if (!request.aovs.empty())
    words->insert(words->end(), {"--aov", fmt::format("{}", fmt::join(request.aovs, ","))});
  const SequenceSettings& sequence = request.sequence;
  if (!sequence.cameras.empty()) words->insert(words->end(), {"--cameras", "all"});
  if (sequence.turn != Turn::none)
    words->emplace_back(sequence.turn == Turn::camera ? "--turntable" : "--spin");
  if (sequence.frames)
    words->insert(words->end(),
                  {"--frames", fmt::format("{}-{}", sequence.frames->first, sequence.frames->last), "--fps",
                   std::to_string(options.fps)});
  if (request.checkpoint) words->insert(words->end(), {"--checkpoint", request.checkpoint->string()});
  words->insert(words->end(), {"-o", file.string()});
  return shell_line(*words);
}

}  // namespace raykiln::viewer
