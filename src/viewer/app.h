#pragma once

#include "session/interactive/interactive_view.h"
#include "viewer/draw/gl_display.h"
#include "viewer/edit/selection.h"
#include "viewer/edit/timeline.h"
#include "viewer/frame_log.h"
#include "viewer/preferences.h"

namespace raykiln::viewer {

enum class Tool { move, turn, scale };

/// How the scene is being looked at. None of it is saved with the scene.
struct ViewOptions {
  ViewMode mode = ViewMode::color;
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
};

/// A file that the user is being asked for.
struct FileRequest {
  std::string title;
  Words extensions;  ///< None: any file. When saving, the first is added to a name that lacks one.
  bool is_saving = false;
  Path start;  ///< A folder, or a suggested file.
  std::function<void(const Path&)> then;
  bool is_final_render = false;  ///< The dialog then offers FinalRenderOptions.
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
  std::unique_ptr<FinalRender> final_render;  ///< The interactive view rests while there is one.
  FrameLog frame_log;
  ViewOptions view;
  Selection selection;

  std::optional<FileRequest> file_request;
  std::function<void()> after_unsaved_edits;  ///< Set while the user is asked what to do with them.
  Path trust_question;  ///< Set while the user is asked whether to trust the folder of this file.
  Task<Path> image_writing;
  bool is_quitting = false;

  bool has_image = false;  ///< Of the scene that is open, from the device.
  std::optional<ivec2> probed_pixel;
  vec4 probed_value{0};
  std::optional<UnseenEdit> unseen_material_edit;
};

}  // namespace raykiln::viewer
