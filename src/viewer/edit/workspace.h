#pragma once

#include <utility>

#include "core/file_watch.h"
#include "core/task.h"
#include "document/assembler.h"
#include "io/file_cache.h"
#include "io/scene_file.h"
#include "viewer/edit/document.h"
#include "viewer/notices.h"

namespace raykiln::viewer {

/// Keeps a scene that matches the document and the files on disk. All reading happens in the background, and
/// whatever fails leaves the scene as it was. It needs no window and no device.
class Workspace {
 public:
  Workspace(Notices& notices, const Wake& wake, Trust trust = {});
  ~Workspace();

  /// Replaces the document, once these have loaded. With `is_required`, `update` throws if they do not.
  void open(std::vector<Path> inputs, std::vector<Override> overrides = {}, bool is_required = false);
  /// Takes up edits, finished loads and changed files. It waits so long for an edit to be assembled.
  void update(double timeout_seconds);
  bool is_busy() const { return loading_.is_pending() || assembling_.is_pending(); }
  /// What is being waited for, or nothing.
  std::string activity() const;

  bool has_scene() const { return loader_ != nullptr; }
  Document& document() { return document_; }
  const SceneDescription& description() const { return document_.description(); }
  const Assembly& assembly() const { return assembly_; }
  const Scene& scene() const { return assembly_.scene; }
  double scene_radius() const;
  /// The scene's own file, and those that it and its models name.
  std::vector<Path> files() const;

  /// If so, `update` should be called often, since their author waits for the picture.
  bool watches_shaders() const { return watches_shaders_; }

  /// What has been read of the scene's files and is unchanged, for another thread to assemble it from.
  std::unique_ptr<FileCache> copy_files() const;

  const Trust& trust() const { return trust_; }
  /// Trusts the file's folder, now and in later runs, and loads what was left out.
  void trust_folder_of(const Path& file);
  /// Lets a copy of the scene in this file do what the scene may do now.
  void permit_copy(const Path& file);

  // Counts that rise with each change of the scene, each but the camera's moves, and each opening.
  uint64_t revision() const { return revision_; }
  uint64_t assemblies() const { return assemblies_; }
  uint64_t openings() const { return openings_; }
  const std::vector<Path>& opened_inputs() const { return opened_inputs_; }
  double load_seconds() const { return load_seconds_; }
  /// If an edit has changed the objects since the last call: a watch that started before it was loaded.
  std::optional<Stopwatch> take_object_edit() { return std::exchange(object_edit_, std::nullopt); }

  /// The section, to change. Whatever the scene derived from it, such as the framing, is fixed first.
  Section& edit(const SectionId& id);
  /// Sets one key, and takes away the one that it stands in place of.
  void set(const SectionId& id, const std::string& key, const Value& value);
  /// The scene has it at once.
  void move_camera(const Camera& camera);
  /// Shows another time than the description's, which is no edit. `blurs` is false to leave out motion blur.
  void show_time(double time, bool blurs = true);
  /// The description, with the time that is shown.
  SceneDescription shown_description() const;
  /// Puts the time that is shown into the description.
  void describe_time();
  /// Adds a model, or sets the environment map or the kernel.
  void add_file(const Path& file);
  /// Sets the kernel's `name` or `file`, and drops the settings of the one before.
  void choose_kernel(const std::string& key, const std::string& value);
  /// Keeps the view from being framed anew by an edit.
  void fix_camera();
  /// Keeps the camera as it is, under a name.
  void save_view();
  /// Looks through one of `scene().cameras`.
  void choose_camera(size_t index);
  /// Moves the camera so that the item, or else the whole scene, fills the image.
  void frame(const std::optional<SectionId>& item);
  bool is_visible(const SectionId& item) const;
  void set_visible(const SectionId& item, bool is_shown);
  void save(const Path& file);

 private:
  struct Loader;
  struct Request {
    std::vector<Path> inputs;
    std::vector<Override> overrides;
    bool is_required = false;
  };
  struct Loaded {
    std::shared_ptr<Loader> loader;
    StoredScene stored;
    SceneDescription description;
    Assembly assembly;
  };

  const Section& describe_camera(const Camera& camera);
  void start_opening();
  void start_reloading(const FileWatch::Change& change);
  void take_loaded();
  void take_assembled();
  void take(Loaded loaded, const Stopwatch& since_edit);
  void watch_files();

  Notices& notices_;
  Trust trust_;
  bool has_new_trust_ = false;
  Document document_;
  std::shared_ptr<Loader> loader_;
  SceneDescription assembled_;  ///< What `assembly_` was made from.
  Assembly assembly_;
  std::optional<double> shown_time_;
  uint64_t revision_ = 0, assemblies_ = 0, openings_ = 0;
  std::vector<Path> opened_inputs_;
  double load_seconds_ = 0;
  std::optional<Stopwatch> object_edit_;

  FileWatch watch_{0.2};
  bool watches_shaders_ = false;
  std::optional<Request> next_opening_, opening_;
  Path loading_name_;
  Task<Loaded> loading_, assembling_;
};

}  // namespace raykiln::viewer
