#include "viewer/viewer.h"

#include "core/resources.h"
#include "display/gui.h"
#include "io/trust_file.h"
#include "platform/program.h"
#include "viewer/crash_recovery.h"
#include "viewer/draw/viewport_painter.h"
#include "viewer/file_actions.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/interface.h"

namespace raykiln::viewer {
namespace {

/// How long a frame waits for an edit to be assembled, so that it can show the result.
constexpr double edit_timeout_seconds = 0.02;
/// Progress and tool tips are redrawn this often, and files are looked at this often or, for a kernel,
/// faster.
constexpr double tick_seconds = 0.25, kernel_watch_seconds = 0.023;
/// For this long after an input, the user counts as working.
constexpr double working_seconds = 1;
/// ImGui takes this many frames more to lay out what an input has opened.
constexpr int settling_frames = 2;
/// Input that has queued up is worked through for this long before the window is drawn.
constexpr double catching_up_seconds = 0.04;

Path preferences_file() { return config_folder() / "viewer.txt"; }

class Viewer {
 public:
  Viewer(const ViewerSettings& settings, const Preferences& preferences)
      : quit_after_(settings.quit_after),
        window_({.size = preferences.window_size, .visible = false}),
        gui_(window_),
        app_(window_, settings.device, read_trust(settings.trusts_all)),
        painter_(window_.gl_renderer()) {
    app_.preferences = preferences;
    if (!settings.inputs.empty() || !settings.overrides.empty())
      app_.workspace.open(settings.inputs, settings.overrides, true);
    // Fonts and shaders are made at first use, which would hold up input once the window is there.
    gui_.warm_up(preferences.interface_scale);
    painter_.warm_up();
    gui_.input().wait(0);  // No input is older than the window.
    window_.show();
  }

  void run();
  ViewerReport report();
  bool is_busy() const {
    return app_.workspace.is_busy() || app_.interactive.is_busy() || app_.comparison.is_busy() ||
           app_.render_window.render();
  }

 private:
  double seconds_to_wait() const;
  bool is_ticking() const;
  /// Returns whether there is something new to draw.
  bool update();
  void follow_workspace();
  /// Keeps up with what it prints, and with the comparison.
  void follow_kernel(const InteractiveRender& live, const ViewRequest& request);
  /// Begins a frame of the interface, with as much input as one can take.
  void lay_out();
  void draw_frame(bool updates);
  void probe_pixel();
  void log_frame();
  void remember();

  Stopwatch since_start_, since_opening_, since_input_, since_drawing_, frame_watch_;
  std::optional<Stopwatch> since_pose_, since_unshown_input_;
  std::optional<std::pair<Stopwatch, uint64_t>> unshown_object_edit_;  ///< With the revision that has it.
  std::optional<double> quit_after_;
  display::Window window_;
  display::Gui gui_;
  App app_;
  ViewportPainter painter_;
  Interface interface_;
  std::optional<CrashRecovery> recovery_{std::in_place};

  int frames_owed_ = settling_frames;
  bool has_new_image_ = false, has_other_news_ = false;
  uint64_t openings_ = 0, assemblies_ = 0, opening_revision_ = 0;
  uint64_t asked_opening_ = 0;  ///< The last for which the user was asked for consent.
  std::string title_, drawn_state_;
};

void Viewer::run() {
  while (!app_.is_quitting && !(quit_after_ && since_start_.seconds() >= *quit_after_)) {
    gui_.input().wait(seconds_to_wait());
    frame_watch_.restart();
    if (gui_.input().is_pending()) {
      since_input_.restart();
      frames_owed_ = 1 + settling_frames;
    }
    if (frames_owed_ > 0)
      draw_frame(true);
    else if ((update() || (is_ticking() && since_drawing_.seconds() >= tick_seconds)) &&
             !window_.is_minimised())
      draw_frame(false);
  }
  // The user has answered for any edits, or has asked for --quit-after.
  recovery_.reset();
  if (app_.image_writing.is_pending()) app_.attempt([&] { app_.image_writing.take(); });
  remember();
  app_.printed.reset();
}

bool Viewer::is_ticking() const {
  return since_input_.seconds() < working_seconds || app_.render_window.render();
}

double Viewer::seconds_to_wait() const {
  if (frames_owed_ > 0) return 0;
  double seconds =
      app_.interactive.custom() || app_.workspace.watches_shaders() ? kernel_watch_seconds : tick_seconds;
  if (quit_after_) seconds = std::min(seconds, *quit_after_ - since_start_.seconds());
  seconds = std::min(seconds, app_.comparison.seconds_to_next_work().value_or(seconds));
  return std::min(seconds, app_.interactive.seconds_to_next_work().value_or(seconds));
}

void Viewer::follow_workspace() {
  Workspace& workspace = app_.workspace;
  workspace.update(edit_timeout_seconds);
  if (const auto since = workspace.take_object_edit()) unshown_object_edit_ = {*since, workspace.revision()};
  if (workspace.openings() != std::exchange(openings_, workspace.openings())) {
    since_opening_.restart();
    opening_revision_ = workspace.revision();
    app_.has_image = false;
    app_.select(std::nullopt);
    app_.click_action.reset();
    app_.pick_request.reset();
    app_.dropped_picture.reset();
    app_.view.memory.reset();
    app_.comparison.stop();
    app_.timeline.open();
    if (app_.interactive.render()) app_.interactive.render()->forget_scene();
    if (!workspace.opened_inputs().empty()) app_.preferences.add_recent(workspace.opened_inputs()[0]);
    frames_owed_ = 1 + settling_frames;
  }
  if (workspace.assemblies() != std::exchange(assemblies_, workspace.assemblies())) {
    Selection& selection = app_.selection;
    if (selection.item) selection.mask = selection_mask_of(workspace.assembly(), *selection.item);
    frames_owed_ = std::max(frames_owed_, 1);
  }
}

void Viewer::follow_kernel(const InteractiveRender& live, const ViewRequest& request) {
  Comparison& comparison = app_.comparison;
  bool is_new = app_.printed && app_.printed->poll();
  const size_t points = comparison.curve().size();
  const bool has_worked = app_.attempt([&] {
    is_new |= comparison.update(app_.workspace, live, request);
    if (comparison.is_on() && app_.display.image() && !interface_.is_dragging_camera())
      comparison.measure(*app_.display.image(), live, app_.scene().film);
  });
  if (!has_worked) comparison.stop();
  has_other_news_ |= is_new || points != comparison.curve().size();
}

bool Viewer::update() {
  follow_workspace();
  // Time stands still while there is nothing to show it.
  app_.timeline.advance(app_.has_image || app_.view.is_raster);
  if (app_.image_writing.is_done())
    app_.attempt([&] { app_.notices.info("Wrote " + app_.image_writing.take().string()); });
  if (app_.render_window.update()) frames_owed_ = std::max(frames_owed_, 1);
  app_.notices.expire();

  InteractiveView& interactive = app_.interactive;
  const Viewport& viewport = interface_.viewport();
  if (app_.workspace.has_scene() && viewport.pixels.size.x > 0) {
    recovery_->prepare(app_.workspace, interface_.is_dragging_camera());
    const ViewOptions& view = app_.view;
    app_.display.set_draws_vertices(view.is_raster);
    if (!app_.printed && !app_.scene().kernel.file.empty()) app_.printed.emplace(display::Window::wake);
    const ViewRequest request{
        .size = viewport.pixels.size,
        .mode = view.mode,
        .memory = view.memory,
        .fixed_size = app_.comparison.picture_size(),
        .forgettings = view.forgettings,
        .repeats = app_.comparison.references(),
        .denoises = app_.denoises(),
        .mask = &app_.selection.mask,
        .live = {float(since_opening_.seconds()), viewport.kernel_mouse},
        .is_paused = window_.is_minimised() || app_.render_window.is_open || app_.render_window.render(),
        .is_resting = view.is_paused || app_.comparison.is_rendering(),
        .only_picks = view.is_raster,
        .is_in_use = since_input_.seconds() < working_seconds,
        .is_profiled = view.shows_statistics};
    const bool is_new = interactive.update(app_.scene(), app_.workspace.revision(), request);
    if (interactive.render() && !interactive.has_faulted()) follow_kernel(*interactive.render(), request);
    if (is_new && app_.display.image()->revision >= opening_revision_) app_.has_image = true;
    has_new_image_ = has_new_image_ || is_new;
    if (interactive.awaits_consent() && !quit_after_ && std::exchange(asked_opening_, openings_) != openings_)
      ask_to_trust(app_);
    painter_.update_image(app_, is_new, viewport.pixels, viewport.unit);
    if (Interface::take_pick(app_)) frames_owed_ = std::max(frames_owed_, settling_frames);
    if (app_.has_image) app_.walls.prepare(app_.scene());
  }
  const InteractiveRender* live = interactive.render();
  std::string state = fmt::format("{} {} {} {} {} {} {}", app_.workspace.activity(), interactive.activity(),
                                  interactive.problem(), app_.notices.changes, app_.selection.changes,
                                  live && live->is_finished(), interactive.is_busy());
  if (state != drawn_state_) frames_owed_ = std::max(frames_owed_, settling_frames);
  drawn_state_ = std::move(state);
  return has_new_image_ || std::exchange(has_other_news_, false);
}

void Viewer::lay_out() {
  gui_.begin_frame(app_.preferences.interface_scale);
  if (!since_unshown_input_) since_unshown_input_ = gui_.input().age();
  if (window_.take_close_request()) unless_edits_are_lost(app_, [this] { app_.is_quitting = true; });
  interface_.draw(app_, gui_.input());
  // The files may come before the mouse's last move has been taken.
  if (const auto files = gui_.input().is_pending() ? std::vector<Path>() : gui_.input().take_dropped_files();
      !files.empty())
    app_.attempt([&] { drop_files(app_, files, interface_.viewport().hovered_place); });
  if (!interface_.is_editing()) app_.workspace.document().commit();
}

void Viewer::draw_frame(bool updates) {
  frames_owed_ = std::max(frames_owed_ - 1, 0);
  lay_out();
  if (updates) update();
  // A quick click takes three frames of the interface, and only the last is worth drawing.
  while (gui_.input().is_pending() && !app_.is_quitting && frame_watch_.seconds() < catching_up_seconds) {
    gui_.drop_frame();
    lay_out();
    update();
  }
  if (const std::string title = window_title(app_); title != title_) window_.set_title(title_ = title);

  const bool is_whole = painter_.paint(app_, interface_.viewport().pixels, window_.framebuffer_size());
  // Otherwise each new image asks for the frame that shows it.
  const bool plays_raster = app_.timeline.is_playing() && app_.view.is_raster && !window_.is_minimised();
  if (!is_whole || interface_.is_flying() || plays_raster) frames_owed_ = std::max(frames_owed_, 1);
  gui_.end_frame();
  // Frames that queued up in the driver would only show later.
  glFinish();
  log_frame();
  probe_pixel();
  window_.swap_buffers();
  since_drawing_.restart();
  has_new_image_ = false;
}

void Viewer::probe_pixel() {
  const std::optional<vec2>& place = interface_.viewport().hovered_place;
  app_.probed_pixel.reset();
  if (!place || !app_.display.image() || app_.view.is_raster) return;
  const ShownImage& shown = *app_.display.image();
  app_.probed_pixel = clamp(ivec2(*place * vec2(shown.size)), ivec2(0), shown.size - 1);
  app_.probed_value = read_image(shown, {*app_.probed_pixel, ivec2(1)}).pixels[0];
}

void Viewer::log_frame() {
  FrameLog& log = app_.frame_log;
  ++log.frames;
  if (const auto age = std::exchange(since_unshown_input_, std::nullopt))
    log.input_seconds.add(age->seconds());
  auto& edit = app_.unseen_material_edit;
  if (edit) ++edit->frames;
  if (edit && !edit->revision && !app_.workspace.is_busy()) edit->revision = app_.workspace.revision();
  if (!has_new_image_) return;
  const double seconds = frame_watch_.seconds();
  log.image_seconds.add(seconds);
  const ShownImage* shown = app_.display.image();
  if (!shown || !shown->is_first) return;
  if (app_.timeline.is_playing() && since_pose_) {
    log.play_seconds.add(since_pose_->seconds());
    log.play_rows.add(shown->size.y);
  }
  since_pose_ = app_.timeline.is_playing() ? std::optional(Stopwatch()) : std::nullopt;
  if (interface_.is_dragging_camera()) {
    log.drag_seconds.add(seconds);
    log.drag_rows.add(shown->size.y);
    log.drag_denoised.add(shown->is_denoised);
  }
  if (unshown_object_edit_ && app_.interactive.render()->is_current() &&
      shown->revision >= unshown_object_edit_->second) {
    log.object_edit_seconds.add(unshown_object_edit_->first.seconds());
    unshown_object_edit_.reset();
  }
  if (edit && edit->revision && app_.interactive.render()->is_current() &&
      shown->revision >= *edit->revision) {
    log.edit_frames.add(edit->frames);
    edit.reset();
  }
}

void Viewer::remember() {
  save_recent_thumbnail(app_);
  if (!window_.is_minimised())
    app_.preferences.window_size = round(vec2(window_.framebuffer_size()) / window_.content_scale());
  try {
    write_preferences(app_.preferences, preferences_file());
  } catch (const std::exception& error) {
    log::warning("the layout will not be remembered: {}", error.what());
  }
}

ViewerReport Viewer::report() {
  ViewerReport report{.assembly = app_.workspace.assembly(),
                      .inputs = app_.inputs(),
                      .load_seconds = app_.workspace.load_seconds(),
                      .frames = app_.frame_log.frames,
                      .figures = app_.frame_log.figures(),
                      .has_failed = !app_.has_image && !app_.interactive.problem().empty()};
  InteractiveRender* live = app_.interactive.render();
  if (!live) return report;
  const ViewStats stats = live->final_stats();
  report.device = live->device().info();
  report.device_bytes = live->device().allocated_bytes();
  report.size = stats.size;
  report.samples = stats.samples;
  report.render = stats.render;
  report.passes = app_.interactive.custom() ? stats.passes : std::vector<PassTime>();
  report.non_finite_pixels = app_.non_finite_pixels;
  report.render_seconds = stats.seconds;
  report.is_shared = app_.display.image() && app_.display.image()->color->is_shared();
  if (const auto shared = app_.display.vertices().is_shared())
    report.figures.emplace_back("vertices_shared", *shared);
  if (stats.reload_seconds) report.figures.emplace_back("kernel_reload_seconds", *stats.reload_seconds);
  return report;
}

}  // namespace

int run_viewer(const ViewerSettings& settings, const std::function<int(const ViewerReport&)>& finish) {
  platform::prepare_for_window();
  Viewer viewer(settings, read_preferences(preferences_file()));
  viewer.run();
  const int status = finish(viewer.report());
  if (viewer.is_busy()) platform::exit_at_once(status);
  return status;
}

}  // namespace raykiln::viewer
