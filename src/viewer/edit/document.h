#pragma once

#include "document/description.h"

namespace raykiln::viewer {

/// A scene file as it was last read or written.
struct StoredScene {
  Path file;  ///< Empty: there is none.
  std::string text;
  SceneDescription description;
};

/// The scene that is being edited, its history, and its file.
class Document {
 public:
  Document() = default;
  /// `opened` is what `stored` holds, with whatever else the command line asked for.
  Document(SceneDescription opened, StoredScene stored);

  const SceneDescription& description() const { return current_; }
  /// All changes until the next `commit` are one step to undo.
  SceneDescription& change() { return current_; }
  void commit();
  /// Goes back to `good`, and forgets the steps since.
  void reject(const SceneDescription& good);

  bool can_undo() const { return !undo_.empty() || current_ != committed_; }
  bool can_redo() const { return !redo_.empty() && current_ == committed_; }
  void undo();
  void redo();

  const StoredScene& stored() const { return stored_; }
  /// Looking around a bare model is no edit.
  bool has_unsaved_edits() const;
  /// Atomic. The comments of the scene's file, or of the one that is replaced, are carried over.
  void save(const Path& file);

  /// The description with what has changed in the file. Where both changed a key, the file wins.
  SceneDescription merged_with(const StoredScene& changed) const;
  /// Makes that the description, as a step that can be undone.
  void take_changed_file(StoredScene changed);

 private:
  SceneDescription current_, committed_, clean_;
  std::vector<SceneDescription> undo_, redo_;
  StoredScene stored_;
};

}  // namespace raykiln::viewer
