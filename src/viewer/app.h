#pragma once

#include "session/interactive/interactive_view.h"
#include "viewer/comparison.h"
#include "viewer/draw/gl_display.h"
#include "viewer/draw/thumbnails.h"
#include "viewer/edit/model_edits.h"
#include "viewer/edit/selection.h"
#include "viewer/edit/timeline.h"
#include "viewer/edit/walls.h"
#include "viewer/frame_log.h"
#include "viewer/preferences.h"
#include "viewer/printed_lines.h"
#include "viewer/render_window.h"

namespace raykiln::viewer {

enum class Tool { move, turn, scale };

/// How the scene is being looked at. None of it is saved with the scene.
struct ViewOptions {
  ViewMode mode = ViewMode::color;
  std::optional<MemoryChoice> memory;
  float memory_exposure = 0;
  uint64_t forgettings = 0;        ///< As ViewRequest's.
  bool picks_print_pixel = false;  ///< The next click in the image does.
  Tool tool = Tool::move;
  bool is_raster = false, has_wires = false, shows_boxes = false, shows_cage = true;
  int box_level = 4;
  bool is_paused = false;
  bool shows_panels = true, shows_statistics = false, shows_keys = false;
};

struct Selection {
  std::optional<SectionId> item;
  std::string material;  ///< Which of the item's materials is being edited.
  SelectionMask mask;    ///< They follow the item.
  uint64_t changes = 0;
  bool keeps_tab = false;  ///< It was selected by giving it a material.
};

/// A file that the user is being asked for.
struct FileRequest {
  std::string title;
  Words extensions;  ///< None: any file. When saving, the first is added to a name that lacks one.
  bool is_saving = false;
  Path start;  ///< A folder, or a suggested file.
  std::function<void(const Path&)> then;
  bool takes_folder = false;  ///< One that holds a set of maps.
};

/// What the camera sees at a point of the image.
struct Picked {
  SurfacePoint point;
  SectionId item;
  std::string material;
  float depth = 0;
};

/// A question for the device. `then` gets nothing for the background.
struct PickRequest {
  vec2 place{0};  ///< From 0 to 1.
  std::function<void(const std::optional<Picked>&)> then;
  bool is_asked = false;
};

/// What the next click on a surface does, in place of selecting.
struct ClickAction {
  std::string hint;
  std::function<void(const Picked&)> then;
  bool lasts = false;  ///< Until Escape, and then a drag does it too.
};

/// A preset or a material on its way from a list to an object.
struct DraggedMaterial {
  std::string name;
  bool is_preset = false;
};

/// A dropped picture whose use the user is being asked for.
struct DroppedPicture {
  Path file;
  Picked target;
};

/// For counting the frames until an edit shows.
struct UnseenEdit {
  int frames = 0;
  std::optional<uint64_t> revision;  ///< Of the scene, once that has the edit.
};

/// All that the panels show and change. They keep only their own widgets' state.
struct App {
  App(const display::Window& window, const std::string& device, Trust trust);

  const Scene& scene() const { return workspace.scene(); }
  /// The one switch for the view and for all that is saved: the scene's key, or else the last choice.
  bool denoises() const;
  void set_denoising(bool is_on);
  void select(std::optional<SectionId> item, std::string material = {});
  /// The files that no output may replace, as they stand now.
  FileSet inputs() const;
  /// A failure becomes a notice. Returns whether there was none.
  bool attempt(const std::function<void()>& action);

  Notices notices;
  Preferences preferences;
  Workspace workspace;
  Timeline timeline{workspace};
  GlDisplay display;
  Session session;
  InteractiveView& interactive = session.interactive();
  RenderWindow render_window{session, notices};  ///< The interactive view rests while it is open or at work.
  Comparison comparison;
  std::optional<PrintedLines> printed;  ///< From the first user's kernel on.
  Thumbnails thumbnails;
  Walls walls;
  FrameLog frame_log;
  ViewOptions view;
  Selection selection;

  std::optional<FileRequest> file_request;
  std::optional<PickRequest> pick_request;
  std::optional<ClickAction> click_action;
  std::optional<DraggedMaterial> dragged_material;
  std::optional<DroppedPicture> dropped_picture;
  std::function<void()> after_unsaved_edits;  ///< Set while the user is asked what to do with them.
  Path trust_question;  ///< Set while the user is asked whether to trust the folder of this file.
  Path last_asset_folder;
  Task<Path> image_writing;
  bool is_quitting = false;

  bool has_image = false;        ///< Of the scene that is open, from the device.
  size_t non_finite_pixels = 0;  ///< In the image of a kernel other than the path tracer.
  std::optional<ivec2> probed_pixel;
  vec4 probed_value{0};
  std::optional<UnseenEdit> unseen_material_edit;
};

}  // namespace raykiln::viewer
