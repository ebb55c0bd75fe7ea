#include "viewer/edit/document.h"

#include <algorithm>
#include <utility>

#include "io/scene_writer.h"
#include "viewer/edit/comments.h"

namespace raykiln::viewer {
namespace {

constexpr size_t max_undo_steps = 1000;

/// Makes the changes in `target` that lead from `before` to `after`.
SceneDescription with_changes(SceneDescription target, const SceneDescription& before,
                              const SceneDescription& after) {
  for (const Section& section : before.sections())
    if (!after.find(section.id)) target.remove(section.id);
  for (const Section& section : after.sections()) {
    const Section* old = before.find(section.id);
    if (old && *old == section) continue;
    if (!old || !target.find(section.id)) {
      const bool is_new = !target.find(section.id);
      Section& added = target.edit(section.id);
      if (is_new) added.origin = section.origin;
      for (const auto& [key, given] : section.values) added.values[key] = given;
      continue;
    }
    Section& merged = target.edit(section.id);
    for (const auto& [key, given] : old->values)
      if (!section.has(key)) merged.values.erase(key);
    for (const auto& [key, given] : section.values)
      if (!old->has(key) || old->values.at(key) != given) merged.values[key] = given;
  }
  return target;
}

/// NAME.bak, or else NAME.bak.2 and so on.
Path free_backup_name(const Path& file) {
  Path name = file.string() + ".bak";
  for (int count = 2; exists(symlink_status(name)); ++count)
    name = fmt::format("{}.bak.{}", file.string(), count);
  return name;
}

SceneDescription without_camera(SceneDescription description) {
  description.remove({SectionKind::camera});
  return description;
}

}  // namespace

Document::Document(SceneDescription opened, StoredScene stored)
    : current_(opened), committed_(opened), clean_(std::move(opened)), stored_(std::move(stored)) {}

void Document::commit() {
  if (current_ == committed_) return;
  if (undo_.size() == max_undo_steps) undo_.erase(undo_.begin());
  undo_.push_back(std::exchange(committed_, current_));
  redo_.clear();
}

void Document::reject(const SceneDescription& good) {
  if (committed_ != good) {
    const auto step = std::find(undo_.rbegin(), undo_.rend(), good);
    if (step != undo_.rend()) {
      undo_.erase(step.base() - 1, undo_.end());
      committed_ = good;
    } else if (committed_ == current_) {
      committed_ = good;
    }
  }
  current_ = good;
}

void Document::undo() {
  commit();
  if (undo_.empty()) return;
  redo_.push_back(current_);
  current_ = committed_ = undo_.back();
  undo_.pop_back();
}

void Document::redo() {
  if (!can_redo()) return;
  undo_.push_back(current_);
  current_ = committed_ = redo_.back();
  redo_.pop_back();
}

bool Document::has_unsaved_edits() const {
  return stored_.file.empty() ? without_camera(current_) != without_camera(clean_) : current_ != clean_;
}

void Document::save(const Path& file) {
  std::error_code missing;
  const bool is_own = equivalent(file, stored_.file, missing);
  const std::string replaced = is_regular_file(file, missing) ? read_file(file) : "";
  // It was edited by hand, and could not be read back in.
  if (is_own && replaced != stored_.text) write_file_atomically(free_backup_name(file), replaced);
  std::string text = format_for_saving(current_, file.parent_path());
  if (!is_own) text = carry_comments(stored_.text, text);
  text = carry_comments(replaced, text);
  write_file_atomically(file, text);
  stored_ = {file, std::move(text), current_};
  clean_ = current_;
}

SceneDescription Document::merged_with(const StoredScene& changed) const {
  return with_changes(current_, stored_.description, changed.description);
}

void Document::take_changed_file(StoredScene changed) {
  commit();
  current_ = merged_with(changed);
  clean_ = with_changes(clean_, stored_.description, changed.description);
  stored_ = std::move(changed);
  commit();
}

}  // namespace raykiln::viewer
