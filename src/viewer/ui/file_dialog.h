#pragma once

#include "viewer/app.h"

namespace raykiln::viewer::ui {

/// Answers the app's file request.
class FileDialog {
 public:
  void draw(App& app, int key);

 private:
  struct Entry {
    std::string name;
    bool is_folder = false;
    uintmax_t bytes = 0;
  };

  void start(const FileRequest& request);
  void enter(const Path& folder, const FileRequest& request);
  /// Returns whether a row was double-clicked.
  bool draw_entries(const FileRequest& request);
  /// The file, if the name is one that will do. A folder is entered instead.
  std::optional<Path> accept(App& app, const FileRequest& request);

  bool is_open_ = false, wants_focus_ = false;
  Path folder_;
  std::vector<Entry> entries_;
  std::string name_, complaint_;
  Path warned_about_;  ///< It exists, and the user has been told.
};

}  // namespace raykiln::viewer::ui
