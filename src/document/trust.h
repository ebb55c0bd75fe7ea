#pragma once

#include <set>

#include "document/description.h"

// A downloaded scene could run its kernel as native code, or copy a private file into the image. These are
// the rules for what it may do; docs/limits.md gives them to users.
namespace raykiln {

/// One thing that a scene file may do: run a kernel, a shader or a define, read or save a file, let a
/// model read any file, or use a network share.
struct Permit {
  Path scene_file;
  std::string subject;

  auto operator<=>(const Permit&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// What the user has consented to.
struct Trust {
  bool covers_all = false;
  std::set<Path> folders;    ///< As `real_folder_of` gives them. Folders within them are not covered.
  std::set<Permit> permits;  ///< What scenes were allowed when the user's viewer saved them.

  /// The scene file whose code may not run on a CPU device, nor include files from outside its own
  /// folder. It is empty if there is no such code.
  Path scene_without_consent(const SceneDescription& description) const;
  /// Whether a kernel may have the raw bytes of the file that this key of an argument names.
  bool allows_bytes(const SceneDescription& description, const Section& argument, std::string_view key) const;
  /// Whether an argument's `save` may replace a file, or lie outside the scene's folder.
  bool allows_saving(const SceneDescription& description, const Section& argument) const;
  /// Whether this model may refer to files anywhere.
  bool allows_any_reference(const Section& model) const;

  /// Throws if a scene file names a file on another computer without consent. It looks no such name up.
  void check_computers(const SceneDescription& description) const;

  /// What the description is allowed now, for a copy of it in `scene_file`. So saving a stranger's scene
  /// gives it no more than it had.
  std::set<Permit> permits_for(const SceneDescription& description, const Path& scene_file) const;
};

/// Whether this key names a file on another computer than that of its scene file, if it has one.
bool names_remote_file(const Section& section, std::string_view key);

/// Whether the value of a define is a number, and so no code.
bool is_plain_number(std::string_view value);

/// The key by which an argument names a file of raw bytes; empty if it names none.
std::string_view raw_file_key(const Section& argument);

}  // namespace raykiln
