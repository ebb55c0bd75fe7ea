#pragma once

#include "document/settings.h"
#include "viewer/app.h"

namespace raykiln::viewer::ui {

using Keys = std::vector<std::string_view>;

/// Lines of a panel for the keys of one section, made from the table of settings.
class SectionEditor {
 public:
  /// `resolved` has the values that the scene ended up with. It must outlast the editor.
  SectionEditor(App& app, SectionId id, SettingTarget resolved)
      : app_(app), id_(std::move(id)), resolved_(resolved) {}

  void edit(const Keys& keys);
  /// For a key with no field. It shows this value unless the section gives one.
  void edit_as(std::string_view key, const Value& shown) {
    edit_setting(*find_setting(id_.kind, key), shown);
  }
  void edit_text(std::string_view key);
  /// Shows the file's name. Returns whether the user wants another.
  bool edit_file(std::string_view key, bool is_optional = true);
  /// Leaves these out of `edit_the_rest`.
  void skip(const Keys& keys) { done_.insert(done_.end(), keys.begin(), keys.end()); }
  /// Those with a widget that have not been shown or skipped, so that a new setting appears by itself.
  void edit_the_rest();
  /// A list of names for a key. `unset` is what leaves the key out.
  void choose(std::string_view key, const Words& names, const char* unset);

 private:
  void edit_setting(const Setting& setting, const Value& resolved);

  App& app_;
  SectionId id_;
  SettingTarget resolved_;
  Keys done_;
};

/// In plain words.
std::string setting_label(std::string_view key);

/// For the last item: a right click offers to reset it. Returns whether that was chosen.
bool offers_reset(bool is_given);

}  // namespace raykiln::viewer::ui
